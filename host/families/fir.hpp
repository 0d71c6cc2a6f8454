// The entry points of host/fir/.
#pragma once

#include "clsignal/fir.hpp"
#include "clsignal/matrix_fir.hpp"
#include "families/operators.hpp"
#include "stream/taps.hpp"

namespace clsignal::fir {

StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const FirOptions& options);
StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const OverlapSaveOptions& options);
/// `taps` has filter o * inputs + i for output o and input i, or is one flat list of weights.
StreamPtr make_matrix(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const MatrixFirOptions& options);
std::vector<dispatch::Task> self_test_tasks();
std::vector<dispatch::Task> matrix_self_test_tasks();

}  // namespace clsignal::fir
