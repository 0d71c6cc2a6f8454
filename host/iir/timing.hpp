// The delay and the memory of a cascade. Neither function allocates.
#pragma once

#include <cstddef>
#include <limits>

#include "iir/cascade.hpp"

namespace clsignal::iir {

/// The history of a filter whose response never decays.
inline constexpr std::size_t endless = std::numeric_limits<std::size_t>::max();

/// The frames after which an input's effect is below the rounding errors of the precision of `input`.
std::size_t history_of(const Cascade& cascade, SampleType input);

/// The mean of the group delay over frequency, weighted by power. 0 if the response never decays.
double delay_of(const Cascade& cascade);

}  // namespace clsignal::iir
