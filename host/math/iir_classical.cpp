// Butterworth and Chebyshev designs: an analogue low-pass prototype, a change of band, and the bilinear transform.
// Each pole pair goes through those steps alone, so no polynomial of high order and no tiny overall gain is formed.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

#include "clsignal/iir_design.hpp"
#include "common/fail.hpp"
#include "math/iir_sections.hpp"

namespace clsignal {
namespace {

using math::Quadratic;

// An all-pole analogue low-pass filter with its cut-off at 1.
struct Prototype {
    std::vector<cf64> poles;  // One pole of each conjugate pair, and the real pole of an odd order.
    double dc_gain;
};

// Spaces the poles at equal angles on the left half of an ellipse with these semi-axes.
std::vector<cf64> poles_on_ellipse(std::size_t order, double real_axis, double imaginary_axis) {
    require_within("order", order, 1, 32);
    std::vector<cf64> poles;
    for (std::size_t k = 1 - order % 2; k < order; k += 2) {
        const double angle = std::numbers::pi * static_cast<double>(k) / static_cast<double>(2 * order);
        poles.emplace_back(-real_axis * std::cos(angle), imaginary_axis * std::sin(angle));
    }
    return poles;
}

Prototype butterworth_prototype(std::size_t order) { return {poles_on_ellipse(order, 1, 1), 1}; }

Prototype chebyshev_prototype(std::size_t order, double ripple_db) {
    if (!(ripple_db >= 1e-6 && ripple_db <= 20)) {
        refuse("ripple_db is {}, but must be from 1e-6 to 20", ripple_db);
    }
    const double epsilon = std::sqrt(std::expm1(ripple_db / 10 * std::numbers::ln10));
    const double spread = std::asinh(1 / epsilon) / static_cast<double>(std::max<std::size_t>(order, 1));
    return {poles_on_ellipse(order, std::sinh(spread), std::cosh(spread)),
            order % 2 == 0 ? std::pow(10, -ripple_db / 20) : 1};
}

Quadratic with_conjugate(cf64 root) { return {std::norm(root), -2 * root.real(), 1}; }

// The sections of a design, each with an arbitrary gain, and the frequencies near which their gains peak.
struct Cascade {
    std::vector<Section> sections{};
    std::vector<double> peaks{0, 0.5};

    void add(const Quadratic& numerator, const Quadratic& denominator) {
        sections.push_back(math::bilinear(numerator, denominator));
        if (denominator[2] != 0) {
            peaks.push_back(std::atan(std::sqrt(denominator[0])) / std::numbers::pi);
        }
    }
};

// The logarithm of a section's gain at each of Cascade::peaks.
using LogGains = std::vector<double>;

LogGains log_gains_of(const Section& section, const std::vector<double>& frequencies) {
    LogGains gains;
    gains.reserve(frequencies.size());
    for (const double frequency : frequencies) {
        gains.push_back(std::log(std::max(std::abs(math::section_gain(section, frequency)), 1e-100)));
    }
    return gains;
}

// Returns the logarithm of the peak gain of the first section, of the first two sections, and so on.
std::vector<double> running_peaks(const std::vector<LogGains>& sections) {
    LogGains sums(sections.front().size());
    std::vector<double> peaks;
    for (const LogGains& gains : sections) {
        std::ranges::transform(sums, gains, sums.begin(), std::plus());
        peaks.push_back(std::ranges::max(sums));
    }
    return peaks;
}

// Rounding noise between two sections is in proportion to the peak gain of the sections before, and is amplified by the
// peak gain of the sections after. Returns the sum of those products, which no scaling changes.
double noise_gain(const std::vector<LogGains>& sections) {
    const std::vector<double> before = running_peaks(sections);
    const std::vector<double> after = running_peaks(std::vector(sections.rbegin(), sections.rend()));
    double sum = 0;
    for (std::size_t cut = 1; cut < sections.size(); ++cut) {
        sum += std::exp(before[cut - 1] + after[sections.size() - cut - 1] - before.back());
    }
    return sum;
}

// Exchanges two sections for as long as an exchange lowers the noise gain by 1%.
void reorder(std::vector<Section>& sections, std::vector<LogGains>& gains) {
    double least = noise_gain(gains);
    for (bool improved = true; std::exchange(improved, false);) {
        for (std::size_t i = 0; i < gains.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                std::swap(gains[i], gains[j]);
                if (const double noise = noise_gain(gains); noise < 0.99 * least) {
                    std::swap(sections[i], sections[j]);
                    least = noise;
                    improved = true;
                } else {
                    std::swap(gains[i], gains[j]);
                }
            }
        }
    }
}

void scale_numerator(Section& section, double factor) {
    for (double& coefficient : std::span(section).first(3)) {
        coefficient *= factor;
    }
}

// The peak gain after each section becomes 1. The last section then brings the gain at `frequency` to `gain`.
std::vector<Section> ordered_and_scaled(const Cascade& cascade, double frequency, double gain) {
    std::vector<Section> sections = cascade.sections;
    std::vector<LogGains> gains(sections.size());
    std::ranges::transform(sections, gains.begin(),
                           [&](const Section& section) { return log_gains_of(section, cascade.peaks); });
    reorder(sections, gains);
    const std::vector<double> peaks = running_peaks(gains);
    for (std::size_t i = 0; i < sections.size(); ++i) {
        scale_numerator(sections[i], std::exp((i > 0 ? peaks[i - 1] : 0) - peaks[i]));
    }
    scale_numerator(sections.back(), gain / std::abs(frequency_response(sections, {frequency})[0]));
    return sections;
}

enum class Passes { low, high };

std::vector<Section> with_one_cutoff(const Prototype& prototype, Passes passes, double cutoff) {
    const double edge = math::prewarped("the cut-off", cutoff);
    const bool is_lowpass = passes == Passes::low;
    Cascade cascade;
    for (const cf64 original : prototype.poles) {
        const cf64 pole = is_lowpass ? edge * original : edge / original;
        if (original.imag() == 0) {
            cascade.add(is_lowpass ? Quadratic{1, 0, 0} : Quadratic{0, 1, 0}, {-pole.real(), 1, 0});
        } else {
            cascade.add(is_lowpass ? Quadratic{1, 0, 0} : Quadratic{0, 0, 1}, with_conjugate(pole));
        }
    }
    return ordered_and_scaled(cascade, is_lowpass ? 0 : 0.5, prototype.dc_gain);
}

enum class Middle { passes, stops };

// Each pole of the prototype becomes the two roots of s^2 - sum s + centre^2.
// In a band-pass filter, the lower root takes the zeros at 0, and the upper root takes the zeros at 0.5.
std::vector<Section> with_two_cutoffs(const Prototype& prototype, Middle middle, double low, double high) {
    const double low_edge = math::prewarped("the low cut-off", low);
    const double high_edge = math::prewarped("the high cut-off", high);
    if (low >= high) {
        refuse("the low cut-off is {} cycles per sample, but must be below the high one, {}", low, high);
    }
    const bool is_bandpass = middle == Middle::passes;
    const double width = high_edge - low_edge;
    const double centre_squared = low_edge * high_edge;
    const Quadratic null_at_centre{centre_squared, 0, 1};
    Cascade cascade;
    for (const cf64 original : prototype.poles) {
        const cf64 sum = is_bandpass ? width * original : width / original;
        if (original.imag() == 0) {
            cascade.add(is_bandpass ? Quadratic{0, 1, 0} : null_at_centre, {centre_squared, -sum.real(), 1});
        } else {
            const cf64 upper = sum / 2.0 * (1.0 + std::sqrt(1.0 - 4 * centre_squared / (sum * sum)));
            cascade.add(is_bandpass ? Quadratic{0, 0, 1} : null_at_centre, with_conjugate(centre_squared / upper));
            cascade.add(is_bandpass ? Quadratic{1, 0, 0} : null_at_centre, with_conjugate(upper));
        }
    }
    const double centre = std::atan(std::sqrt(centre_squared)) / std::numbers::pi;
    cascade.peaks.push_back(centre);
    return ordered_and_scaled(cascade, is_bandpass ? centre : 0, prototype.dc_gain);
}

}  // namespace

std::vector<Section> butterworth_lowpass(std::size_t order, double cutoff) {
    return with_one_cutoff(butterworth_prototype(order), Passes::low, cutoff);
}

std::vector<Section> butterworth_highpass(std::size_t order, double cutoff) {
    return with_one_cutoff(butterworth_prototype(order), Passes::high, cutoff);
}

std::vector<Section> butterworth_bandpass(std::size_t order, double low, double high) {
    return with_two_cutoffs(butterworth_prototype(order), Middle::passes, low, high);
}

std::vector<Section> butterworth_bandstop(std::size_t order, double low, double high) {
    return with_two_cutoffs(butterworth_prototype(order), Middle::stops, low, high);
}

std::vector<Section> chebyshev1_lowpass(std::size_t order, double ripple_db, double cutoff) {
    return with_one_cutoff(chebyshev_prototype(order, ripple_db), Passes::low, cutoff);
}

std::vector<Section> chebyshev1_highpass(std::size_t order, double ripple_db, double cutoff) {
    return with_one_cutoff(chebyshev_prototype(order, ripple_db), Passes::high, cutoff);
}

std::vector<Section> chebyshev1_bandpass(std::size_t order, double ripple_db, double low, double high) {
    return with_two_cutoffs(chebyshev_prototype(order, ripple_db), Middle::passes, low, high);
}

std::vector<Section> chebyshev1_bandstop(std::size_t order, double ripple_db, double low, double high) {
    return with_two_cutoffs(chebyshev_prototype(order, ripple_db), Middle::stops, low, high);
}

}  // namespace clsignal
