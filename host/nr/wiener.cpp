#include "nr/wiener.hpp"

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

// Solves the normal equations, which are positive definite and need no pivots.
Weights weights_at(double target, const std::vector<double>& places, const Spread& spread, double noise) {
    const std::size_t count = places.size();
    std::vector<Weights> rows(count);
    for (std::size_t m = 0; m < count; ++m) {
        for (const double place : places) {
            rows[m].push_back(spread.correlation(place - places[m]));
        }
        rows[m][m] += noise;
        rows[m].push_back(spread.correlation(target - places[m]));
    }
    for (std::size_t pivot = 0; pivot < count; ++pivot) {
        for (std::size_t m = 0; m < count; ++m) {
            const std::complex<double> factor = m == pivot ? 0 : rows[m][pivot] / rows[pivot][pivot];
            for (std::size_t n = pivot; n <= count; ++n) {
                rows[m][n] -= factor * rows[pivot][n];
            }
        }
    }
    Weights weights(count);
    for (std::size_t m = 0; m < count; ++m) {
        weights[m] = rows[m][count] / rows[m][m];
    }
    return weights;
}

}  // namespace

// The second half of the table estimates the noise.
// A pilot minus its estimate at a negligible design noise leaves only noise, whatever the actual noise level.
dispatch::Table smoother_table(std::size_t pilots, double noise) {
    constexpr double almost_none = 1e-6;
    std::vector<double> places(pilots);
    for (std::size_t m = 0; m < pilots; ++m) {
        places[m] = 2 * static_cast<double>(m);
    }
    dispatch::Table table(false);
    for (std::size_t k = 0; k < 2 * window_pilots; ++k) {
        Weights weights = weights_at(static_cast<double>(k), places, delays, noise);
        weights.resize(window_pilots);
        table.add_split(weights);
    }
    for (std::size_t m = 0; m < window_pilots; ++m) {
        Weights weights = weights_at(2 * static_cast<double>(m), places, delays, almost_none);
        weights.resize(window_pilots);
        weights[m] -= 1;
        const double power = std::accumulate(weights.begin(), weights.end(), 0.0,
                                             [](double sum, std::complex<double> w) { return sum + std::norm(w); });
        for (std::complex<double>& weight : weights) {
            weight /= std::sqrt(power);
        }
        table.add_split(weights);
    }
    return table;
}

std::vector<double> time_weights(std::span<const std::size_t> pilot_symbols, std::size_t symbol, double noise) {
    constexpr double left_by_smoothing = 0.25;
    const Weights weights = weights_at(static_cast<double>(symbol), {pilot_symbols.begin(), pilot_symbols.end()},
                                       dopplers, noise * left_by_smoothing);
    const double sum = std::accumulate(weights.begin(), weights.end(), std::complex<double>()).real();
    std::vector<double> result;
    result.reserve(weights.size());
    for (const std::complex<double>& weight : weights) {
        result.push_back(weight.real() / sum);
    }
    return result;
}

}  // namespace clsignal::nr::core
