// What the designs of recursive filters share: the bilinear transform, a section's gain, and checks.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "clsignal/types.hpp"

namespace clsignal::math {

/// The coefficients of 1, s and s^2.
using Quadratic = std::array<double, 3>;

/// The analogue frequency that bilinear() maps to `frequency`. Refuses a frequency outside 0 to 0.5 by `name`.
double prewarped(std::string_view name, double frequency);

/// Substitutes s = (1 - 1/z) / (1 + 1/z). The result has a0 = 1, and is of first order if the denominator is.
/// Refuses a section whose poles round onto the unit circle.
Section bilinear(const Quadratic& numerator, const Quadratic& denominator);

/// Refuses a section with a0 = 1 that is not finite, or that has a pole on or outside the unit circle.
void require_stable_design(const Section& section);

/// A section's complex gain at a frequency in cycles per sample.
cf64 section_gain(const Section& section, double frequency);

/// Refuses a null address, a coefficient that is not finite, and a zero a0.
void require_defined(std::span<const Section> sections);

}  // namespace clsignal::math
