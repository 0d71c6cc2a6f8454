#include "multirate/design.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "clsignal/design.hpp"
#include "common/fail.hpp"
#include "math/windows.hpp"

namespace clsignal::multirate {
namespace {

// The spurs of several stages, or several images of one tone, can add up.
constexpr double margin_db = 3;

// A low-pass filter with a gain of `up`. The edges are in cycles per sample before the upsampling.
stream::Taps lowpass_taps(double pass_edge, double stop_edge, std::size_t up, const QualityLevel& level) {
    const auto gain = static_cast<double>(up);
    const std::vector<double> taps = kaiser_lowpass<double>(
        (pass_edge + stop_edge) / 2 / gain,
        {.transition = (stop_edge - pass_edge) / gain, .attenuation_db = level.attenuation_db + margin_db});
    Values scaled(taps.size());
    std::ranges::transform(taps, scaled.begin(), [gain](double tap) { return gain * tap; });
    return {{std::move(scaled)}, taps.size()};
}

// The interpolation kernel, `distance` frames from its centre.
// The window's main lobe ends at a quarter of the rate, so the transition band is from 0.25 to 0.75 cycles per frame.
double kernel_at(double distance, double half_length) {
    const double beta = std::numbers::pi * std::sqrt(half_length * half_length / 4 - 1);
    const double from_centre = distance / half_length;
    const double angle = std::numbers::pi * distance;
    return std::sin(angle) / angle * math::bessel_i0(beta * std::sqrt(1 - from_centre * from_centre)) /
           math::bessel_i0(beta);
}

// The coefficients, lowest power first, of the polynomial that equals `function` at the Chebyshev nodes of 0 to 1.
template <class Function>
std::vector<double> fitted_polynomial(std::size_t degree, const Function& function) {
    std::vector<double> nodes;
    std::vector<double> terms;
    for (std::size_t i = 0; i <= degree; ++i) {
        const double angle = std::numbers::pi * (static_cast<double>(i) + 0.5) / static_cast<double>(degree + 1);
        nodes.push_back((1 - std::cos(angle)) / 2);
        terms.push_back(function(nodes.back()));
    }
    // Newton's divided differences, and then the expansion of his nested form into powers.
    for (std::size_t order = 1; order <= degree; ++order) {
        for (std::size_t i = degree; i >= order; --i) {
            terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
        }
    }
    for (std::size_t node = degree; node-- > 0;) {
        for (std::size_t i = node; i < degree; ++i) {
            terms[i] -= nodes[node] * terms[i + 1];
        }
    }
    return terms;
}

}  // namespace

QualityLevel level_of(ResamplerQuality quality) {
    constexpr std::array<QualityLevel, 4> levels{{{0.8, 60}, {0.85, 80}, {0.9, 100}, {0.95, 140}}};
    require_enumerator("quality", quality, ResamplerQuality::best);
    return levels.at(static_cast<std::size_t>(quality));
}

stream::Taps rational_taps(std::size_t up, std::size_t down, const QualityLevel& level) {
    // The best level then has about 1.6 million taps.
    constexpr std::size_t largest_term = 4096;
    if (std::max(up, down) > largest_term) {
        refuse("the ratio is {}/{}, but with a quality, up and down must be at most {}; set ratio in their place", up,
               down, largest_term);
    }
    if (up == down) {
        return {{Values{1.0}}, 1};
    }
    const double band = 0.5 * std::min(1.0, static_cast<double>(up) / static_cast<double>(down));
    return lowpass_taps(level.pass_band * band, band, up, level);
}

std::vector<RationalStage> rational_stages(RatioRange range, const QualityLevel& level) {
    // The edges are in cycles per sample of the next stage's input.
    // The stop band holds at the lowest ratio.
    // The pass band holds at the highest ratio, unless that would take more than half of the transition band.
    double stop_edge = 0.5 * std::min(1.0, range.lowest);
    double pass_edge =
        std::min(0.5 * std::min(1.0, range.highest) * level.pass_band, stop_edge * (1 + level.pass_band) / 2);
    // The rate, as a multiple of the rate that the interpolator needs.
    const auto excess = [&stop_edge] { return 0.25 / stop_edge; };

    std::vector<RationalStage> stages;
    while (excess() >= 2) {
        // The last decimator keeps a factor of at least 8, so that rounding the factor leaves little excess.
        constexpr double largest_factor = 64;
        const double factor =
            std::floor(excess() <= largest_factor ? excess() : std::min(largest_factor, excess() / 8));
        stages.push_back(
            {1, static_cast<std::size_t>(factor), lowpass_taps(stop_edge, 1 / factor - stop_edge, 1, level)});
        stop_edge *= factor;
        pass_edge *= factor;
    }
    // The sharp filter's ratio is rounded up to quarters.
    const auto quarters = static_cast<std::size_t>(std::ceil(4 / excess()));
    const std::size_t common = std::gcd(quarters, std::size_t{4});
    stages.push_back({quarters / common, 4 / common, lowpass_taps(pass_edge, stop_edge, quarters / common, level)});
    return stages;
}

stream::Taps InterpolationKernel::coefficients() const {
    Values table;
    for (std::size_t interval = 0; interval < taps * phases; ++interval) {
        const std::vector<double> polynomial = fitted_polynomial(degree, [&](double offset) {
            return kernel_at((static_cast<double>(interval) + offset) / phases - delay(), delay());
        });
        table.insert(table.end(), polynomial.begin(), polynomial.end());
    }
    const std::size_t size = table.size();
    return {{std::move(table)}, size};
}

// 12, 16 and 24 taps put the images 90, 116 and 168 dB down. The errors of the two degrees are 124 and 174 dB down.
InterpolationKernel interpolation_kernel(const QualityLevel& level) {
    if (level.attenuation_db > 100) {
        return {.taps = 24, .degree = 3};
    }
    return {.taps = level.attenuation_db > 80 ? 16U : 12U, .degree = 2};
}

}  // namespace clsignal::multirate
