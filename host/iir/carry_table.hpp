// The matrices with which cl/iir/carry.cl carries the state of a whole cascade from span to span.
#pragma once

#include <cstddef>
#include <optional>

#include "dispatch/table.hpp"
#include "iir/cascade.hpp"

namespace clsignal::iir {

/// Each level of the scan multiplies the number of spans that a state accounts for by this factor.
inline constexpr std::size_t carry_radix = 4;

/// Level l has the transitions over 1, 2 and 3 times 4^l spans, with no input.
/// A matrix is stored by rows. A row starts with the whole part of its diagonal element, and the rest follows.
/// Returns nothing if the filter grows so fast that an element would overflow.
std::optional<dispatch::Table> carry_table(const Cascade& cascade, std::size_t span_frames, std::size_t levels,
                                           bool double_precision);

}  // namespace clsignal::iir
