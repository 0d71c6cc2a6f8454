// The entry points of host/fir/.
#pragma once

#include "clsignal/fir.hpp"
#include "families/operators.hpp"
#include "stream/taps.hpp"

namespace clsignal::fir {

StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const FirOptions& options);
StreamPtr make_filter(runtime::Engine& engine, SampleType input, SampleType output, const stream::Taps& taps,
                      const OverlapSaveOptions& options);
std::vector<dispatch::Task> self_test_tasks();

}  // namespace clsignal::fir
