// Windowed-sinc filter design with a Kaiser window.
// Kaiser's formulas estimate the length and the window's beta, but can fall a few decibels short.
// So each design is measured, and repeated with more attenuation until it meets the specification.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "clsignal/design.hpp"
#include "common/fail.hpp"
#include "math/windows.hpp"

namespace clsignal::detail {
namespace {

constexpr double nyquist = 0.5;
constexpr double longest_design = (1 << 22) - 1;
using std::numbers::pi;

// The passband is `low` to `high`. A low-pass starts at 0, and a high-pass ends at the Nyquist frequency.
struct Specification {
    double low;
    double high;
    double transition;

    [[nodiscard]] std::vector<double> cutoffs() const {
        std::vector<double> edges{low, high};
        std::erase_if(edges, [](double edge) { return edge == 0 || edge == nyquist; });
        return edges;
    }
    [[nodiscard]] double ideal_gain(double frequency) const { return frequency >= low && frequency <= high ? 1 : 0; }
};

double kaiser_beta(double attenuation_db) {
    if (attenuation_db > 50) {
        return 0.1102 * (attenuation_db - 8.7);
    }
    const double excess = std::max(attenuation_db - 21, 0.0);
    return 0.5842 * std::pow(excess, 0.4) + 0.07886 * excess;
}

std::vector<double> windowed_sinc(const Specification& spec, double attenuation_db) {
    const double half_length = std::ceil((attenuation_db - 7.95) / (2.285 * 2 * pi * spec.transition) / 2);
    if (2 * half_length + 1 > longest_design) {
        refuse("a transition of {} cycles per sample needs {:.0f} taps, but the limit is {}", spec.transition,
               2 * half_length + 1, longest_design);
    }
    const auto centre = static_cast<std::size_t>(half_length);
    const double beta = kaiser_beta(attenuation_db);
    const double peak = math::bessel_i0(beta);
    std::vector<double> taps(2 * centre + 1, 2 * (spec.high - spec.low));
    for (std::size_t k = 1; k <= centre; ++k) {
        const auto n = static_cast<double>(k);
        const double ideal = (std::sin(2 * pi * spec.high * n) - std::sin(2 * pi * spec.low * n)) / (pi * n);
        const double window = math::bessel_i0(beta * std::sqrt(1 - n * n / (half_length * half_length))) / peak;
        taps[centre - k] = taps[centre + k] = ideal * window;
    }
    return taps;
}

double gain_at(const std::vector<double>& taps, double frequency) {
    const std::size_t centre = taps.size() / 2;
    const std::complex<double> phasor = std::polar(1.0, 2 * pi * frequency);
    std::complex<double> sum;
    for (std::size_t k = centre; k > 0; --k) {
        sum = (sum + taps[centre + k]) * phasor;
    }
    return taps[centre] + 2 * sum.real();
}

// Returns the largest deviation from the ideal gain outside the transition bands.
// The largest deviation lies at a band edge or on one of the nearest ripples.
// The ripples narrow towards the edge, so the measured frequencies are denser there.
double worst_error(const Specification& spec, const std::vector<double>& taps) {
    constexpr int samples = 200;
    constexpr double ripples = 6;
    const double first_step = ripples / static_cast<double>(taps.size()) / (samples * samples);
    const std::vector<double> cutoffs = spec.cutoffs();
    const auto constrained = [&](double frequency) {
        return frequency >= 0 && frequency <= nyquist && std::ranges::all_of(cutoffs, [&](double cutoff) {
                   return std::abs(frequency - cutoff) >= spec.transition / 2 * (1 - 1e-9);
               });
    };
    double worst = 0;
    for (const double cutoff : cutoffs) {
        for (int i = 0; i <= samples; ++i) {
            for (const double side : {-1.0, 1.0}) {
                const double frequency = cutoff + side * (spec.transition / 2 + i * i * first_step);
                if (constrained(frequency)) {
                    worst = std::max(worst, std::abs(gain_at(taps, frequency) - spec.ideal_gain(frequency)));
                }
            }
        }
    }
    return worst;
}

void require_cutoff(std::string_view name, double value) {
    if (!(value > 0 && value < nyquist)) {
        refuse("{} is {} cycles per sample, but must lie between 0 and 0.5", name, value);
    }
}

Specification specify(Band band, double low, double high, double transition) {
    require_cutoff(band == Band::bandpass ? "the low cut-off" : "the cut-off", low);
    require_cutoff("the high cut-off", high);
    if (band == Band::bandpass && low >= high) {
        refuse("the low cut-off is {} cycles per sample, but must be below the high one, {}", low, high);
    }
    const double widest = std::min({2 * low, 2 * (nyquist - high), band == Band::bandpass ? high - low : 1.0});
    if (!(transition >= 0 && transition <= widest * (1 + 1e-9))) {
        refuse("transition is {} cycles per sample, but must be from 0 to {:.6g} to fit beside the cut-offs",
               transition, widest);
    }
    return {.low = band == Band::lowpass ? 0 : low,
            .high = band == Band::highpass ? nyquist : high,
            .transition = transition > 0 ? transition : std::min(low / 5, widest / 2)};
}

}  // namespace

std::vector<double> kaiser(Band band, double low, double high, const KaiserOptions& options) {
    const Specification spec = specify(band, low, high, options.transition);
    if (!(options.attenuation_db >= 20 && options.attenuation_db <= 200)) {
        refuse("attenuation_db is {}, but must be from 20 to 200", options.attenuation_db);
    }
    // The margin covers peaks between the measured frequencies.
    const double wanted_db = options.attenuation_db + 0.1;
    for (double design_db = wanted_db;;) {
        std::vector<double> taps = windowed_sinc(spec, design_db);
        const double shortfall_db = wanted_db + 20 * std::log10(worst_error(spec, taps));
        if (shortfall_db <= 0) {
            return taps;
        }
        design_db += std::max(shortfall_db, 0.25);
    }
}

}  // namespace clsignal::detail
