// The host's side of cl/fft/lanes_tiles.cl: the last pass down the rows of an FFT, and the FFT across the lanes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fft/lanes_passes.hpp"

namespace clsignal::fft {

/// Adds the defines and the table `tile_twiddles`. A tile has as many rows as the last radix of `passes`.
void add_tiles(dispatch::Stage& stage, const LanesPasses& passes, std::size_t lanes, std::size_t scalar_bytes);

/// Entry row * lanes + lane is the index of the bin that the forward tiles leave there.
std::vector<std::uint32_t> tile_bin_order(const LanesPasses& passes, std::size_t lanes, std::size_t scalar_bytes);

}  // namespace clsignal::fft
