#include "iir/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/sample_format.hpp"

namespace clsignal::iir {
namespace {

// A pole that is closer to the unit circle than this is on the circle, apart from the rounding of its coefficients.
constexpr double largest_decaying_radius = 1 - 0x1p-48;

double largest_radius(const Cascade& cascade) {
    double radius = 0;
    for (const StateSpace& section : cascade) {
        radius = std::max(radius, std::abs(section.poles()[0]));
    }
    return radius;
}

// The width of an interval of frequencies, in radians, over which the response is smooth.
double smooth_width(const Cascade& cascade, double frequency) {
    const std::complex<double> z = std::polar(1.0, frequency);
    double sharpness = 0;
    for (const StateSpace& section : cascade) {
        for (const std::complex<double> pole : section.poles()) {
            sharpness += 1 / std::abs(z - pole);
        }
    }
    return 0.5 / sharpness;
}

}  // namespace

// Chernoff's bound: for any `rate` between the largest radius and 1, the share of the response that comes after n
// frames is at most rate^n times the product over the poles of (1 - radius) / (rate - radius).
// The bound holds for repeated poles too, which decay more slowly than one pole does.
std::size_t history_of(const Cascade& cascade, SampleType input) {
    constexpr int spare_bits = 8;
    const double slowest = largest_radius(cascade);
    if (slowest == 0) {
        return 2 * cascade.size();
    }
    if (slowest > largest_decaying_radius) {
        return endless;
    }
    const int bits = spare_bits + (format_of(input).is_double() ? std::numeric_limits<double>::digits
                                                                : std::numeric_limits<float>::digits);
    double frames = 0x1p63;
    for (const double share : {0.5, 0.2, 0.05}) {
        const double rate = slowest + share * (1 - slowest);
        double needed_bits = bits;
        for (const StateSpace& section : cascade) {
            for (const std::complex<double> pole : section.poles()) {
                const double radius = std::abs(pole);
                needed_bits += std::log2((1 - radius) / (rate - radius));
            }
        }
        frames = std::min(frames, std::ceil(needed_bits / -std::log2(rate)));
    }
    return static_cast<std::size_t>(frames);
}

// Gauss-Legendre quadrature, on intervals that shrink near the poles.
double delay_of(const Cascade& cascade) {
    constexpr std::array<std::array<double, 2>, 3> nodes_and_weights{
        {{0.1127016653792583, 5.0 / 18}, {0.5, 8.0 / 18}, {0.8872983346207417, 5.0 / 18}}};
    if (largest_radius(cascade) > largest_decaying_radius) {
        return 0;
    }
    double power = 0;
    double weighted_delay = 0;
    for (double start = 0; start < std::numbers::pi;) {
        const double next = std::max(start + smooth_width(cascade, start), std::nextafter(start, 4.0));
        const double end = std::min(next, std::numbers::pi);
        for (const auto& [node, weight] : nodes_and_weights) {
            const std::complex<double> z = std::polar(1.0, start + node * (end - start));
            std::complex<double> response = 1;
            std::complex<double> derivative = 0;
            for (const StateSpace& section : cascade) {
                const auto [own_response, own_derivative] = section.response(z);
                derivative = derivative * own_response + response * own_derivative;
                response *= own_response;
            }
            power += weight * (end - start) * std::norm(response);
            weighted_delay += weight * (end - start) * std::real(derivative * std::conj(response));
        }
        start = end;
    }
    return std::isnormal(power) ? weighted_delay / power : 0;
}

}  // namespace clsignal::iir
