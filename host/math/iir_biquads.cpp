// The designs of one section: notch, peaking, shelves and de-emphasis.
#include <cmath>
#include <numbers>

#include "clsignal/iir_design.hpp"
#include "common/fail.hpp"
#include "math/iir_sections.hpp"

namespace clsignal {
namespace {

void require_above_zero(std::string_view name, double value) {
    if (!(value > 0 && std::isfinite(value))) {
        refuse("{} is {}, but must be finite and above 0", name, value);
    }
}

// The prewarped frequency of an equaliser's section, and the square root of its linear gain.
struct Equaliser {
    double centre;
    double root_gain;
};

Equaliser equaliser_for(double frequency, double gain_db, double q) {
    if (!(std::abs(gain_db) <= 120)) {
        refuse("gain_db is {}, but must be from -120 to 120", gain_db);
    }
    require_above_zero("q", q);
    return {math::prewarped("frequency", frequency), std::pow(10, gain_db / 40)};
}

// The polynomial whose roots have the natural frequency `centre` and the quality factor `q`.
math::Quadratic resonance(double centre, double q, double scale = 1) {
    return {scale * centre * centre, scale * centre / q, scale};
}

}  // namespace

std::vector<Section> notch(double frequency, double q) {
    require_above_zero("q", q);
    const double centre = math::prewarped("frequency", frequency);
    const double width = math::prewarped("the bandwidth, frequency / q,", frequency / q) * (1 + centre * centre);
    return {math::bilinear({centre * centre, 0, 1}, {centre * centre, width, 1})};
}

std::vector<Section> peaking(double frequency, double gain_db, double q) {
    const auto [centre, root_gain] = equaliser_for(frequency, gain_db, q);
    return {math::bilinear(resonance(centre, q / root_gain), resonance(centre, q * root_gain))};
}

// A shelf's zeros and poles have one quality factor, and lie on either side of the centre.
std::vector<Section> low_shelf(double frequency, double gain_db, double q) {
    const auto [centre, root_gain] = equaliser_for(frequency, gain_db, q);
    const double spread = std::sqrt(root_gain);
    return {math::bilinear(resonance(centre * spread, q), resonance(centre / spread, q))};
}

std::vector<Section> high_shelf(double frequency, double gain_db, double q) {
    const auto [centre, root_gain] = equaliser_for(frequency, gain_db, q);
    const double spread = std::sqrt(root_gain);
    return {math::bilinear(resonance(centre / spread, q, root_gain * root_gain), resonance(centre * spread, q))};
}

// The bilinear transform would lose 3.5 dB at 15 kHz in 48 kHz audio.
// So the pole is the sampled analogue pole, and two zeros make the magnitude exact at 0 and at two more frequencies.
std::vector<Section> deemphasis(double time_constant) {
    require_above_zero("time_constant", time_constant);
    const double pole = std::exp(-1 / time_constant);
    const double dc = 1 - pole;

    // With s = sin^2(pi f), a numerator of unit gain at 0 has the power 1 - s + s (nyquist^2 - 16 b0 b2 (1 - s)).
    // The bracket is a straight line in 1 - s, which two points determine.
    const auto point_at = [&](double frequency) {
        const double s = std::pow(std::sin(std::numbers::pi * frequency), 2);
        const double analogue = 1 / (1 + std::pow(2 * std::numbers::pi * frequency * time_constant, 2));
        const double power = analogue * (1 + 4 * pole * s / (dc * dc));
        return std::array{1 - s, (power - 1 + s) / s};
    };
    const auto [x0, y0] = point_at(0.26);
    const auto [x1, y1] = point_at(0.4);
    const double slope = (y1 - y0) / (x1 - x0);
    const double nyquist = std::sqrt(y0 - slope * x0);
    const double outer_sum = (1 + nyquist) / 2;
    const double b0 = (outer_sum + std::sqrt(outer_sum * outer_sum + slope / 4)) / 2;
    const Section section{dc * b0, dc * (1 - outer_sum), dc * (outer_sum - b0), 1, -pole, 0};
    math::require_stable_design(section);
    return {section};
}

}  // namespace clsignal
