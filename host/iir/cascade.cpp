#include "iir/cascade.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/fail.hpp"
#include "common/sample_format.hpp"

namespace clsignal::iir {
namespace {

void require_usable(const Section& section, std::size_t index) {
    constexpr std::array names{"b0", "b1", "b2", "a0", "a1", "a2"};
    for (std::size_t i = 0; i < section.size(); ++i) {
        if (!std::isfinite(section.at(i))) {
            refuse("{} of section {} is {}, but must be finite", names.at(i), index, section.at(i));
        }
    }
    if (section[3] == 0) {
        refuse("a0 of section {} is 0, but must not be zero", index);
    }
}

StateSpace state_space_of(const Section& section) {
    const Wide a0 = section[3];
    const Wide b0 = section[0] / a0;
    const Wide a1 = section[4] / a0;
    const Wide a2 = section[5] / a0;
    const Wide centre = -a1 / 2;
    const Wide discriminant = centre * centre - a2;
    const Wide p = discriminant > 0 ? centre + std::copysign(std::sqrt(discriminant), centre) : centre;
    const Wide into_z1 = section[1] / a0 - a1 * b0;
    const Wide into_z2 = section[2] / a0 - a2 * b0;
    return {.transition = {{{-a1 - p, 1}, {std::min<Wide>(discriminant, 0), p}}},
            .input = {into_z1, into_z2 + p * into_z1},
            .direct = b0};
}

// The base-2 logarithm of a section's peak gain, roughly. The points lie just off the circle, which may hold poles.
double log_gain_of(const StateSpace& section) {
    constexpr double radius = 1 + 0x1p-24;
    const std::complex<double> pole = section.poles()[0];
    const std::complex<double> resonance = pole.imag() > 0 ? pole / std::abs(pole) : std::complex<double>(0, 1);
    double gain = 0;
    for (const std::complex<double> z : {std::complex<double>(1), std::complex<double>(-1), resonance}) {
        gain = std::max(gain, std::abs(section.response(radius * z)[0]));
    }
    return std::isnormal(gain) ? std::log2(gain) : 0;
}

// Powers of two change no rounding.
void spread_gain(Cascade& cascade) {
    std::array<double, max_sections> log_gain_so_far{};
    double log_gain = 0;
    for (std::size_t i = 0; i < cascade.size(); ++i) {
        log_gain += log_gain_of(cascade[i]);
        log_gain_so_far.at(i) = log_gain;
    }
    Wide input_scale = 1;
    for (std::size_t i = 0; i < cascade.size(); ++i) {
        const double even_share = log_gain * static_cast<double>(i + 1) / static_cast<double>(cascade.size());
        StateSpace& section = cascade[i];
        section.scale = std::ldexp(Wide{1}, static_cast<int>(std::lround(even_share - log_gain_so_far.at(i))));
        const Wide factor = section.scale / input_scale;
        section.direct *= factor;
        section.input = {section.input[0] * factor, section.input[1] * factor};
        input_scale = section.scale;
    }
}

// Whether the coefficients for a step of four frames are at most `limit`.
bool fits_a_step(const StateSpace& section, Wide limit) {
    const auto fits = [limit](const Pair& pair) { return std::abs(pair[0]) <= limit && std::abs(pair[1]) <= limit; };
    Matrix2 power = identity;
    bool all_fit = std::abs(section.direct) <= limit;
    for (int frame = 0; frame < 4; ++frame) {
        all_fit = all_fit && fits(product(power, section.input));
        power = product(power, section.transition);
        all_fit = all_fit && fits(power[0]) && fits(power[1]);
    }
    return all_fit;
}

}  // namespace

Pair product(const Matrix2& matrix, const Pair& column) {
    return {matrix[0][0] * column[0] + matrix[0][1] * column[1], matrix[1][0] * column[0] + matrix[1][1] * column[1]};
}

Matrix2 product(const Matrix2& left, const Matrix2& right) {
    const Pair first = product(left, Pair{right[0][0], right[1][0]});
    const Pair second = product(left, Pair{right[0][1], right[1][1]});
    return {{{first[0], second[0]}, {first[1], second[1]}}};
}

Wide whole_part(Wide element) {
    if (std::abs(element) < Wide{0.5}) {
        return 0;
    }
    return element > 0 ? 1 : -1;
}

std::array<std::complex<double>, 2> StateSpace::poles() const {
    const double imaginary = std::sqrt(std::abs(static_cast<double>(transition[1][0])));
    return {{{static_cast<double>(transition[1][1]), imaginary}, {static_cast<double>(transition[0][0]), -imaginary}}};
}

std::array<std::complex<double>, 2> StateSpace::response(std::complex<double> z) const {
    const auto [first, second] = poles();
    const auto slope = static_cast<double>(input[0]);
    const std::complex<double> reciprocal = 1.0 / ((z - first) * (z - second));
    const std::complex<double> recursive = ((z - first.real()) * slope + static_cast<double>(input[1])) * reciprocal;
    return {static_cast<double>(direct) + recursive, z * (recursive * (2.0 * z - first - second) - slope) * reciprocal};
}

Pair StateSpace::state_from_zi(const Pair& zi) const {
    return {scale * zi[0], scale * (zi[1] + transition[1][1] * zi[0])};
}

Pair StateSpace::zi_from_state(const Pair& state) const {
    return {state[0] / scale, (state[1] - transition[1][1] * state[0]) / scale};
}

void convert_sections(std::span<const Section> sections, SampleType input, Cascade& cascade) {
    require_address("sections", sections.data(), sections.size());
    for (std::size_t i = 0; i < sections.size(); ++i) {
        require_usable(sections[i], i);
        cascade[i] = state_space_of(sections[i]);
    }
    spread_gain(cascade);
    const bool is_double = format_of(input).is_double();
    for (std::size_t i = 0; i < cascade.size(); ++i) {
        if (!fits_a_step(cascade[i],
                         is_double ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max())) {
            refuse("section {} has a gain or a pole that is too large for {} precision", i,
                   is_double ? "double" : "single");
        }
    }
}

}  // namespace clsignal::iir
