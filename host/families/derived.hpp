// The entry points of host/derived/, the transforms that rest on the FFT.
#pragma once

#include "clsignal/chirp_z.hpp"
#include "clsignal/cosine.hpp"
#include "clsignal/hilbert.hpp"
#include "families/operators.hpp"

namespace clsignal::derived {

enum class Kind { dct, dst, chirp_z, hilbert };

/// `kind` is Kind::dct or Kind::dst.
ArrayOperatorPtr make_transform(runtime::Engine& engine, Kind kind, SampleType input, const DctOptions& options);
ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType input, SampleType output,
                                const ChirpZOptions& options);
ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType input, SampleType output,
                                const HilbertOptions& options);
std::vector<dispatch::Task> self_test_tasks(Kind kind);

}  // namespace clsignal::derived
