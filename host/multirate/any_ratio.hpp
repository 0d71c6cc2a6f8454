// A resampler at any real ratio: the rational stages of design.hpp in series, and then an Interpolator.
#pragma once

#include "families/multirate.hpp"

namespace clsignal::multirate {

/// `options` has a ratio. Checks that ratio, its drift and the quality.
StreamPtr make_any_ratio(runtime::Engine& engine, SampleType input, const ResamplerOptions& options);

}  // namespace clsignal::multirate
