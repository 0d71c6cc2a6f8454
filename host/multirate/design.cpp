#include "multirate/design.hpp"

#include <algorithm>
#include <array>

#include "clsignal/design.hpp"
#include "common/fail.hpp"

namespace clsignal::multirate {
namespace {

// The spurs of several stages, or several images of one tone, can add up.
constexpr double margin_db = 3;

// A low-pass filter with a gain of `up`. The edges are in cycles per sample before the upsampling.
std::vector<double> lowpass_taps(double pass_edge, double stop_edge, std::size_t up, const QualityLevel& level) {
    const auto gain = static_cast<double>(up);
    std::vector<double> taps = kaiser_lowpass<double>(
        (pass_edge + stop_edge) / 2 / gain,
        {.transition = (stop_edge - pass_edge) / gain, .attenuation_db = level.attenuation_db + margin_db});
    for (double& tap : taps) {
        tap *= gain;
    }
    return taps;
}

}  // namespace

QualityLevel level_of(ResamplerQuality quality) {
    constexpr std::array<QualityLevel, 4> levels{{{0.8, 60}, {0.85, 80}, {0.9, 100}, {0.95, 140}}};
    require_enumerator("quality", quality, ResamplerQuality::best);
    return levels.at(static_cast<std::size_t>(quality));
}

std::vector<double> rational_taps(std::size_t up, std::size_t down, const QualityLevel& level) {
    // The best level then has about 1.6 million taps.
    constexpr std::size_t largest_term = 4096;
    if (std::max(up, down) > largest_term) {
        refuse("the ratio is {}/{}, but with a quality, up and down must be at most {}; set ratio in their place", up,
               down, largest_term);
    }
    if (up == down) {
        return {1};
    }
    const double band = 0.5 * std::min(1.0, static_cast<double>(up) / static_cast<double>(down));
    return lowpass_taps(level.pass_band * band, band, up, level);
}

}  // namespace clsignal::multirate
