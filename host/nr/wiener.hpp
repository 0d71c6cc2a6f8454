// Wiener (MMSE) weights for estimating a channel from pilots.
// The design assumes delays and Doppler shifts that are uniform over fixed ranges, and a fixed noise level.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "dispatch/stage.hpp"

namespace clsignal::nr::core {

/// The pilots from which one resource block's channel is estimated: WINDOW in cl/nr/channel.cl.
inline constexpr std::size_t window_pilots = 16;

/// The weights along frequency for a window of `pilots` pilots: the three `smoothers` of cl/nr/channel.cl.
/// `noise` is the noise power relative to the channel's power.
dispatch::Table smoother_table(std::size_t pilots, double noise);

/// The weights along time. Row l interpolates the channel of symbol l from the smoothed channels of `pilot_symbols`.
/// Each row adds up to one.
std::vector<std::vector<double>> time_weights(std::span<const std::size_t> pilot_symbols, std::size_t symbols,
                                              double noise);

}  // namespace clsignal::nr::core
