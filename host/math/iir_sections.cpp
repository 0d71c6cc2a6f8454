#include "math/iir_sections.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "clsignal/iir_design.hpp"
#include "common/fail.hpp"
#include "common/values.hpp"

namespace clsignal::math {
namespace {

bool has_finite_coefficients(const Section& section) {
    return std::ranges::all_of(section, [](double coefficient) { return std::isfinite(coefficient); });
}

}  // namespace

double prewarped(std::string_view name, double frequency) {
    if (!(frequency > 0 && frequency < 0.5)) {
        refuse("{} is {} cycles per sample, but must lie between 0 and 0.5", name, frequency);
    }
    return std::tan(std::numbers::pi * frequency);
}

Section bilinear(const Quadratic& numerator, const Quadratic& denominator) {
    const bool is_first_order = denominator[2] == 0;
    const auto substituted = [&](const Quadratic& c) {
        return is_first_order ? Quadratic{c[0] + c[1], c[0] - c[1], 0}
                              : Quadratic{c[0] + c[2] + c[1], 2 * (c[0] - c[2]), c[0] + c[2] - c[1]};
    };
    const Quadratic b = substituted(numerator);
    const Quadratic a = substituted(denominator);
    const Section section{b[0] / a[0], b[1] / a[0], b[2] / a[0], 1, a[1] / a[0], a[2] / a[0]};
    require_stable_design(section);
    return section;
}

void require_stable_design(const Section& section) {
    const double a1 = section[4];
    const double a2 = section[5];
    if (!(has_finite_coefficients(section) && a2 < 1 && 1 - std::abs(a1) + a2 > 0)) {
        refuse("the design is too narrow or too extreme: in double precision, a pole rounds onto the unit circle");
    }
}

// The polynomials are expanded about z = 1 or z = -1, whichever is nearer, so that roots near there do not cancel.
cf64 section_gain(const Section& section, double frequency) {
    const double wrapped = std::remainder(frequency, 1);
    const double centre = std::abs(wrapped) <= 0.25 ? 1 : -1;
    const double half_angle = std::numbers::pi * std::remainder(wrapped, 0.5);
    const cf64 step = -2 * centre * std::sin(half_angle) * cf64(std::sin(half_angle), std::cos(half_angle));
    const auto polynomial = [&](double c0, double c1, double c2) {
        return (c0 + centre * c1 + c2) + step * (c1 + 2 * centre * c2 + step * c2);
    };
    return polynomial(section[0], section[1], section[2]) / polynomial(section[3], section[4], section[5]);
}

void require_defined(std::span<const Section> sections) {
    require_address("sections", sections.data(), sections.size());
    for (std::size_t i = 0; i < sections.size(); ++i) {
        if (!has_finite_coefficients(sections[i])) {
            refuse("sections[{}] has a coefficient that is not finite", i);
        }
        if (sections[i][3] == 0) {
            refuse("sections[{}] has a0 = 0", i);
        }
    }
}

}  // namespace clsignal::math

namespace clsignal {

std::vector<cf64> frequency_response(std::span<const Section> sections, const std::vector<double>& frequencies) {
    math::require_defined(sections);
    read_finite(frequencies, "frequencies", SampleType::f64);
    std::vector<cf64> gains(frequencies.size(), 1);
    for (std::size_t i = 0; i < gains.size(); ++i) {
        for (const Section& section : sections) {
            gains[i] *= math::section_gain(section, frequencies[i]);
        }
    }
    return gains;
}

}  // namespace clsignal
