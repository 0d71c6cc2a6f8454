// Parks-McClellan filter design by Remez exchange.
// A symmetric filter's gain is a polynomial in cos(2 pi f), times cos(pi f) if the filter's length is even.
// The optimal weighted error has equal extrema of alternating sign, one more than the polynomial has terms.
// Each iteration equalises the error at a set of reference frequencies, and then moves the set to the error's peaks.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "clsignal/design.hpp"
#include "common/fail.hpp"

namespace clsignal::detail {
namespace {

using std::numbers::pi;
constexpr std::size_t longest = 4095;

struct Point {
    double frequency;
    double x;
    double wanted;  // the desired value of the polynomial
    double weight;
    std::size_t band;
};

using Grid = std::vector<Point>;
using Reference = std::vector<std::size_t>;  // the grid indices of the reference frequencies

void require_valid(std::size_t taps, std::span<const FilterBand> bands) {
    require_within("taps", taps, 3, longest);
    require_within("the number of bands", bands.size(), 1, 64);
    for (std::size_t i = 0; i < bands.size(); ++i) {
        const FilterBand& band = bands[i];
        if (!(band.low >= 0 && band.low < band.high && band.high <= 0.5 && (i == 0 || band.low > bands[i - 1].high))) {
            refuse(
                "bands[{}] is {} to {} cycles per sample, but bands must rise within 0 to 0.5, with gaps between them",
                i, band.low, band.high);
        }
        if (!(std::isfinite(band.gain) && std::isfinite(band.weight) && band.weight > 0)) {
            refuse("bands[{}] has a gain of {} and a weight of {}, but both must be finite, and the weight above zero",
                   i, band.gain, band.weight);
        }
    }
    if (taps % 2 == 0 && bands.back().high == 0.5 && bands.back().gain != 0) {
        refuse("taps is {}, but an even number of them has no gain at 0.5 cycles per sample", taps);
    }
}

// The grid is denser near a band's edges, where the ripples are narrower.
Grid grid_for(std::size_t taps, std::span<const FilterBand> bands) {
    double width = 0;
    for (const FilterBand& band : bands) {
        width += band.high - band.low;
    }
    Grid grid;
    for (std::size_t i = 0; i < bands.size(); ++i) {
        const FilterBand& band = bands[i];
        const auto steps =
            32 + static_cast<std::size_t>(16 * static_cast<double>(taps) * (band.high - band.low) / width);
        for (std::size_t step = 0; step <= steps; ++step) {
            const double even = static_cast<double>(step) / static_cast<double>(steps);
            const double frequency = band.low + (band.high - band.low) * (even + (1 - std::cos(pi * even)) / 2) / 2;
            const double factor = taps % 2 == 0 ? std::cos(pi * frequency) : 1;
            if (factor > 1e-9) {
                grid.push_back({frequency, std::cos(2 * pi * frequency), band.gain / factor, band.weight * factor, i});
            }
        }
    }
    return grid;
}

// The polynomial whose error alternates at the reference, in barycentric form.
class Levelled {
public:
    Levelled(const Grid& grid, const Reference& reference) {
        std::vector<double> logs;
        for (const std::size_t k : reference) {
            nodes_.push_back(grid[k].x);
            double& sum = logs.emplace_back();
            for (const std::size_t other : reference) {
                sum -= other == k ? 0 : std::log(std::abs(grid[k].x - grid[other].x));
            }
        }
        const double highest = std::ranges::max(logs);
        double above = 0;
        double below = 0;
        for (std::size_t i = 0; i < logs.size(); ++i) {
            weights_.push_back(sign(i) * std::exp(logs[i] - highest));
            above += weights_[i] * grid[reference[i]].wanted;
            below += std::abs(weights_[i]) / grid[reference[i]].weight;
        }
        level_ = above / below;
        for (std::size_t i = 0; i < logs.size(); ++i) {
            values_.push_back(grid[reference[i]].wanted - sign(i) * level_ / grid[reference[i]].weight);
        }
    }

    [[nodiscard]] double level() const { return std::abs(level_); }

    double operator()(double x) const {
        double above = 0;
        double below = 0;
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (x == nodes_[i]) {
                return values_[i];
            }
            const double share = weights_[i] / (x - nodes_[i]);
            above += share * values_[i];
            below += share;
        }
        return above / below;
    }

private:
    static double sign(std::size_t i) { return i % 2 == 0 ? 1 : -1; }

    std::vector<double> nodes_, weights_, values_;
    double level_ = 0;
};

// Returns at most `count` extrema of the error, one from each interval in which the error keeps its sign.
// Surplus extrema are dropped from an end or in pairs, so that the signs still alternate.
Reference peaks_of(const std::vector<double>& errors, std::size_t count) {
    Reference peaks;
    for (std::size_t k = 0; k < errors.size(); ++k) {
        if (peaks.empty() || (errors[k] > 0) != (errors[peaks.back()] > 0)) {
            peaks.push_back(k);
        } else if (std::abs(errors[k]) > std::abs(errors[peaks.back()])) {
            peaks.back() = k;
        }
    }
    const auto height = [&](std::size_t k) { return std::abs(errors[k]); };
    while (peaks.size() > count) {
        const auto lowest = std::ranges::min_element(peaks, {}, height);
        if (peaks.size() == count + 1 || lowest == peaks.begin() || lowest + 1 == peaks.end()) {
            peaks.erase(height(peaks.front()) < height(peaks.back()) ? peaks.begin() : peaks.end() - 1);
        } else {
            const auto first = height(lowest[-1]) < height(lowest[1]) ? lowest - 1 : lowest;
            peaks.erase(first, first + 2);
        }
    }
    return peaks;
}

// Returns `count` grid indices that are distributed like the frequencies in `model`.
// A frequency that falls between two bands moves up to the next band.
Reference stretched(const Grid& grid, const std::vector<double>& model, std::size_t count) {
    Reference reference;
    for (std::size_t i = 0; i < count; ++i) {
        const double place = static_cast<double>(i * (model.size() - 1)) / static_cast<double>(count - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(place), model.size() - 2);
        const double frequency = std::lerp(model[below], model[below + 1], place - static_cast<double>(below));
        const auto k =
            static_cast<std::size_t>(std::ranges::lower_bound(grid, frequency, {}, &Point::frequency) - grid.begin());
        reference.push_back(std::clamp(k, i == 0 ? 0 : reference.back() + 1, grid.size() - (count - i)));
    }
    return reference;
}

struct Solution {
    std::vector<double> frequencies;
    std::optional<Levelled> polynomial;  // Unset if the exchange did not converge.
};

// With evenly spaced reference frequencies, a long filter's first ripple estimate is lost in rounding.
// So a long filter starts from the solution for half its length.
Solution solve(std::size_t taps, std::span<const FilterBand> bands) {
    const Grid grid = grid_for(taps, bands);
    const std::size_t count = (taps + 1) / 2 + 1;
    Solution solution;
    if (taps > 32) {
        solution.frequencies = solve(taps / 4 * 2 + taps % 2, bands).frequencies;
    }
    for (std::size_t i = 0; taps <= 32 && i < count; ++i) {
        solution.frequencies.push_back(grid[i * (grid.size() - 1) / (count - 1)].frequency);
    }
    Reference reference = stretched(grid, solution.frequencies, count);
    std::vector<double> errors(grid.size());
    for (int round = 0; round < 100 && !solution.polynomial && reference.size() == count; ++round) {
        const Levelled polynomial(grid, reference);
        double worst = 0;
        for (std::size_t k = 0; k < grid.size(); ++k) {
            errors[k] = grid[k].weight * (grid[k].wanted - polynomial(grid[k].x));
            worst = std::abs(errors[k]) <= worst ? worst : std::abs(errors[k]);
        }
        solution.frequencies.resize(count);
        std::ranges::transform(reference, solution.frequencies.begin(),
                               [&](std::size_t k) { return grid[k].frequency; });
        if (worst <= polynomial.level() * 1.001 + 1e-13) {
            solution.polynomial = polynomial;
        }
        reference = peaks_of(errors, count);
    }
    return solution;
}

}  // namespace

std::vector<double> equiripple(std::size_t taps, std::span<const FilterBand> bands) {
    require_valid(taps, bands);
    const std::optional<Levelled> polynomial = solve(taps, bands).polynomial;
    const auto length = static_cast<double>(taps);
    std::vector<double> result(taps);
    // The taps are the inverse DFT of the gain, sampled at as many frequencies as there are taps.
    for (std::size_t k = 0; polynomial && 2 * k < taps; ++k) {
        const double angle = 2 * pi * static_cast<double>(k) / length;
        const double gain = (*polynomial)(std::cos(angle)) * (taps % 2 == 0 ? std::cos(angle / 2) : 1);
        for (std::size_t n = 0; n < taps; ++n) {
            result[n] +=
                (k == 0 ? 1 : 2) * gain * std::cos(angle * (static_cast<double>(n) - (length - 1) / 2)) / length;
        }
    }
    // The polynomial is less accurate between the bands, so the response of the final taps is checked too.
    bool settled = polynomial.has_value();
    for (const FilterBand& band : bands) {
        const std::array edges{band.low, band.high};
        for (const cf64 gain : frequency_response(result, edges)) {
            settled = settled &&
                      band.weight * std::abs(std::abs(gain) - std::abs(band.gain)) <= 1.1 * polynomial->level() + 1e-11;
        }
    }
    if (!settled) {
        refuse(
            "taps is {}, and the design does not settle, as its ripple would be lost in rounding: take fewer taps, or "
            "narrower gaps between the bands",
            taps);
    }
    return result;
}

}  // namespace clsignal::detail
