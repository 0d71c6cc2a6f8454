// The weights with which a channel is estimated from pilots. They are least-squares for a channel whose delays and
// Doppler shifts are spread evenly over a fixed range, at a fixed level of noise.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "dispatch/stage.hpp"

namespace clsignal::nr::core {

/// WINDOW in cl/nr/pdsch.cl.
inline constexpr std::size_t window_pilots = 16;

/// Smoother in that file, for windows of `pilots`. `noise` is relative to the channel's power.
dispatch::Table smoother_table(std::size_t pilots, double noise);

/// Of the smoothed channels of `pilot_symbols`, in that of `symbol`. They add up to one.
std::vector<double> time_weights(std::span<const std::size_t> pilot_symbols, std::size_t symbol, double noise);

}  // namespace clsignal::nr::core
