// Designs the low-pass, high-pass, band-pass and band-stop filters that a step asks for in hertz.
#pragma once

#include "tool/flow/plan.hpp"
#include "tool/steps/step.hpp"

namespace tool {

struct BandDesign {
    Filter filter;
    Passband passband;
};

/// With an `order`, the design is a Butterworth, or a Chebyshev if there is a `ripple`. Otherwise it is a Kaiser FIR.
BandDesign design_band(const Step& step, const Plan& plan);

/// Returns the complex filter that is the symmetric low-pass `taps`, moved to `centre` in cycles per sample.
Taps moved_to(const std::vector<double>& taps, double centre);

}  // namespace tool
