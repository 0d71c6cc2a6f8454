#include "nr/wiener.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

namespace clsignal::nr::core {
namespace {

using Weights = std::vector<std::complex<double>>;

struct Spread {
    double lowest, highest;

    // The mean of exp(-2 pi i x distance) over the range.
    [[nodiscard]] std::complex<double> correlation(double distance) const {
        const double half = std::numbers::pi * (highest - lowest) * distance;
        return std::polar(1.0, -std::numbers::pi * (highest + lowest) * distance) *
               (half == 0 ? 1 : std::sin(half) / half);
    }
};

// The range of delays, in FFT lengths: the cyclic prefix, and a quarter of a prefix before it for a late receiver.
constexpr double prefix_share = 9.0 / 128;
constexpr Spread delays{-prefix_share / 4, prefix_share};
// The range of Doppler shifts, in cycles per symbol: 2% of the subcarrier spacing either way.
constexpr Spread dopplers{-0.02 * (1 + prefix_share), 0.02 * (1 + prefix_share)};

// Returns the weights of `places` for each of `targets`.
// Solves the normal equations, which are positive definite and need no pivots, for all the targets at once.
std::vector<Weights> weights_at(const std::vector<double>& targets, const std::vector<double>& places,
                                const Spread& spread, double noise) {
    const std::size_t count = places.size();
    std::vector<Weights> rows(count);
    for (std::size_t m = 0; m < count; ++m) {
        rows[m].reserve(count + targets.size());
        for (const double place : places) {
            rows[m].push_back(spread.correlation(place - places[m]));
        }
        rows[m][m] += noise;
        for (const double target : targets) {
            rows[m].push_back(spread.correlation(target - places[m]));
        }
    }
    for (std::size_t pivot = 0; pivot < count; ++pivot) {
        for (std::size_t m = 0; m < count; ++m) {
            const std::complex<double> factor = m == pivot ? 0 : rows[m][pivot] / rows[pivot][pivot];
            for (std::size_t n = pivot; n < rows[m].size(); ++n) {
                rows[m][n] -= factor * rows[pivot][n];
            }
        }
    }
    std::vector<Weights> weights(targets.size(), Weights(count));
    for (std::size_t m = 0; m < count; ++m) {
        const std::complex<double> inverse = 1.0 / rows[m][m];
        for (std::size_t t = 0; t < targets.size(); ++t) {
            weights[t][m] = rows[m][count + t] * inverse;
        }
    }
    return weights;
}

// Returns `count` places from 0 on.
std::vector<double> evenly_spaced(std::size_t count, double spacing) {
    std::vector<double> places(count);
    for (std::size_t m = 0; m < count; ++m) {
        places[m] = spacing * static_cast<double>(m);
    }
    return places;
}

// Returns, for each pilot, weights that cancel the channel and keep the noise power.
// A pilot minus its estimate at a negligible design noise leaves only noise, whatever the actual noise level.
std::vector<Weights> noise_weights(const std::vector<double>& places) {
    constexpr double almost_none = 1e-6;
    std::vector<Weights> all = weights_at(places, places, delays, almost_none);
    for (std::size_t m = 0; m < places.size(); ++m) {
        Weights& weights = all[m];
        weights[m] -= 1;
        const double power = std::accumulate(weights.begin(), weights.end(), 0.0,
                                             [](double sum, std::complex<double> w) { return sum + std::norm(w); });
        for (std::complex<double>& weight : weights) {
            weight /= std::sqrt(power);
        }
    }
    return all;
}

}  // namespace

dispatch::Table smoother_table(std::size_t pilots, double noise) {
    constexpr std::size_t smoother_outputs = 16;  // OUTPUTS in cl/nr/channel.cl
    constexpr std::size_t block_pilots = 6;
    constexpr std::array<std::size_t, smoother_outputs - 2 * block_pilots> noise_pilots{0, 2, 3, 5};
    const std::vector<double> places = evenly_spaced(pilots, 2);
    const std::vector<Weights> of_channel = weights_at(evenly_spaced(2 * pilots, 1), places, delays, noise);
    const std::vector<Weights> of_noise = noise_weights(places);
    const std::size_t spare = pilots - block_pilots;
    dispatch::Table table(false);
    // The block's first pilot in the window.
    for (const std::size_t first : {std::size_t{0}, spare / 2, spare}) {
        for (std::size_t m = 0; m < window_pilots; ++m) {
            Weights outputs;
            for (std::size_t k = 0; m < pilots && k < 2 * block_pilots; ++k) {
                outputs.push_back(of_channel[2 * first + k][m]);
            }
            for (std::size_t i = 0; m < pilots && i < noise_pilots.size(); ++i) {
                outputs.push_back(of_noise[first + noise_pilots.at(i)][m]);
            }
            outputs.resize(smoother_outputs);
            table.add_split(outputs);
        }
    }
    return table;
}

std::vector<std::vector<double>> time_weights(std::span<const std::size_t> pilot_symbols, std::size_t symbols,
                                              double noise) {
    constexpr double left_by_smoothing = 0.25;
    std::vector<std::vector<double>> rows;
    for (const Weights& weights : weights_at(evenly_spaced(symbols, 1), {pilot_symbols.begin(), pilot_symbols.end()},
                                             dopplers, noise * left_by_smoothing)) {
        const double sum = std::accumulate(weights.begin(), weights.end(), std::complex<double>()).real();
        std::ranges::transform(weights, rows.emplace_back(weights.size()).begin(),
                               [sum](std::complex<double> weight) { return weight.real() / sum; });
    }
    return rows;
}

}  // namespace clsignal::nr::core
