// Where and when the standard lets a cell send its SS/PBCH blocks.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "clsignal/nr/ssb.hpp"

namespace clsignal::nr::core {

struct RasterPoint {
    std::size_t gscn;
    double frequency_hz;
};

/// Returns the points of the global synchronisation raster in this range of radio frequencies, in rising order.
std::vector<RasterPoint> raster_points(double lowest_hz, double highest_hz);

/// True for the frequencies that only the unlicensed bands n46, n96 and n102 use.
/// From 6425 MHz up, the licensed band n104 is assumed.
inline bool is_unlicensed(double frequency_hz) { return frequency_hz >= 5150e6 && frequency_hz < 6425e6; }

/// Returns the time from the start of the radio frame to the cyclic prefix of the block's PSS.
/// Returns nothing if the spacing and the block's radio frequency do not determine the pattern of the candidates.
std::optional<double> seconds_into_frame(const Broadcast& broadcast, std::size_t spacing_khz,
                                         std::optional<double> frequency_hz);

}  // namespace clsignal::nr::core
