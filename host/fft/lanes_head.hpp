// The host's side of cl/fft/lanes_head.cl: the first pass of an FFT that uses all the lanes of a vector.
#pragma once

#include <cstddef>

#include "dispatch/stage.hpp"
#include "fft/lanes_passes.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {

/// Appends a vector of twiddles in which lane l has the exponent (first + l) k.
void add_lane_twiddles(dispatch::Table& table, const math::Roots& roots, std::size_t lanes, std::size_t first,
                       std::size_t k);

/// Adds the defines and the table `head_twiddles`, for a pass of radix `head` before the passes down the `column`.
void add_head(dispatch::Stage& stage, std::size_t head, const LanesPasses& column, std::size_t lanes,
              std::size_t scalar_bytes);

}  // namespace clsignal::fft
