// Closed-form filter designs, and the frequency response of any FIR filter.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "clsignal/design.hpp"
#include "common/fail.hpp"
#include "common/values.hpp"
#include "math/roots.hpp"

namespace clsignal::detail {
namespace {

using std::numbers::pi;

double sinc(double x) { return x == 0 ? 1 : std::sin(pi * x) / (pi * x); }

// `t` is in symbol periods. Written as a sum of sincs, the pulse has no 0/0 singularities.
double root_raised_cosine_at(double t, double rolloff) {
    return (1 - rolloff) * sinc((1 - rolloff) * t) + rolloff * (sinc(rolloff * t + 0.25) * std::cos(pi * (t + 0.25)) +
                                                                sinc(rolloff * t - 0.25) * std::cos(pi * (t - 0.25)));
}

void scale(std::vector<double>& taps, double factor) {
    for (double& tap : taps) {
        tap *= factor;
    }
}

}  // namespace

std::vector<double> resampling_taps(std::size_t up, std::size_t down) {
    require_within("up", up, 1, 1 << 16);
    require_within("down", down, 1, 1 << 16);
    const std::size_t longer = std::max(up, down);
    if (longer == 1) {
        return {1};
    }
    std::vector<double> taps = window(WindowKind::kaiser, 20 * longer + 1, {.parameter = 5, .symmetric = true});
    for (std::size_t n = 0; n < taps.size(); ++n) {
        taps[n] *= sinc(static_cast<double>(n) / static_cast<double>(longer) - 10);
    }
    scale(taps, static_cast<double>(up) / std::reduce(taps.begin(), taps.end()));
    return taps;
}

std::vector<double> root_raised_cosine(const RootRaisedCosineOptions& options) {
    require_within("symbols", options.symbols, 1, 1 << 20);
    const double half = std::floor(options.samples_per_symbol * static_cast<double>(options.symbols) / 2);
    if (!(options.samples_per_symbol >= 1 && half < 1 << 21)) {
        refuse("samples_per_symbol is {}, but must be at least 1, and give fewer than {} taps",
               options.samples_per_symbol, 1 << 22);
    }
    if (!(options.rolloff >= 0 && options.rolloff <= 1)) {
        refuse("rolloff is {}, but must be from 0 to 1", options.rolloff);
    }
    std::vector<double> taps(2 * static_cast<std::size_t>(half) + 1);
    for (std::size_t n = 0; n < taps.size(); ++n) {
        taps[n] = root_raised_cosine_at(std::abs(static_cast<double>(n) - half) / options.samples_per_symbol,
                                        options.rolloff);
    }
    scale(taps, 1 / std::sqrt(std::inner_product(taps.begin(), taps.end(), taps.begin(), 0.0)));
    return taps;
}

std::vector<cf64> frequency_response(AnyConstSpan taps, std::span<const double> frequencies) {
    const Values values = read_finite(taps, "taps", SampleType::f64);
    read_finite(frequencies, "frequencies", SampleType::f64);
    std::vector<cf64> gains;
    gains.reserve(frequencies.size());
    for (const double frequency : frequencies) {
        const cf64 delay = std::polar(1.0, -2 * pi * std::remainder(frequency, 1));
        cf64& sum = gains.emplace_back();
        for (auto tap = values.rbegin(); tap != values.rend(); ++tap) {
            sum = math::product(sum, delay) + *tap;
        }
    }
    return gains;
}

}  // namespace clsignal::detail
