// The low-pass filters of a resampler that is given a quality level in place of taps.
#pragma once

#include <cstddef>
#include <vector>

#include "clsignal/multirate.hpp"

namespace clsignal::multirate {

/// What a quality level promises. The band ends at the lower of the input's and the output's Nyquist frequencies.
struct QualityLevel {
    double pass_band;  ///< The flat fraction of the band.
    double attenuation_db;
};

/// Refuses a value that is no enumerator.
QualityLevel level_of(ResamplerQuality quality);

/// The taps that resample by up / down in one stage.
std::vector<double> rational_taps(std::size_t up, std::size_t down, const QualityLevel& level);

}  // namespace clsignal::multirate
