// The chirp z-transform by Bluestein's identity, 2 n k = n^2 + k^2 - (k - n)^2.
// The input is multiplied by a^-n w^(n^2 / 2), convolved with w^(-n^2 / 2), and multiplied by w^(k^2 / 2).
#include "derived/chirp_z.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "common/fail.hpp"

namespace clsignal::derived {
namespace {

constexpr long double radians_per_turn = 2 * std::numbers::pi_v<long double>;

// The powers of one complex number. An exponent of up to 2^52 leaves the phase accurate to double precision.
// The angle is split into a 64-bit fraction of a turn, whose multiples wrap round exactly, and a small remainder.
class Powers {
public:
    explicit Powers(const Logarithm& base) : base_(base) {
        const long double fraction = std::ldexp(std::fmod(std::abs(base.turns), 1.0L), 64);
        coarse_turns_ = static_cast<std::uint64_t>(fraction);
        fine_turns_ = std::ldexp(fraction - std::floor(fraction), -64);
    }

    std::complex<double> operator()(std::uint64_t exponent) const {
        const std::uint64_t quotient = exponent / base_.divisor;
        const long double rest = static_cast<long double>(exponent % base_.divisor) / base_.divisor;
        const long double turns =
            0x1p-64L * (coarse_turns_ * quotient) + fine_turns_ * quotient + std::abs(base_.turns) * rest;
        const auto angle = static_cast<double>(radians_per_turn * (turns - std::rint(turns)));
        return std::polar(std::exp(static_cast<double>(base_.of_magnitude * exponent)),
                          base_.turns < 0 ? -angle : angle);
    }

private:
    Logarithm base_;
    std::uint64_t coarse_turns_;
    long double fine_turns_;
};

// A point on the unit circle is rounded off the circle, and high powers would magnify that error.
// A magnitude within rounding of one is therefore taken as one.
Logarithm checked_logarithm(std::string_view name, cf64 value) {
    if (!std::isfinite(value.real()) || !std::isfinite(value.imag()) || value == 0.0) {
        refuse("{} is ({}, {}), but must be finite and not zero", name, value.real(), value.imag());
    }
    const std::complex<long double> wide = value;
    const long double of_magnitude = std::log(std::abs(wide));
    const bool is_on_circle = std::abs(of_magnitude) <= 2 * std::numeric_limits<double>::epsilon();
    return {is_on_circle ? 0 : of_magnitude, std::arg(wide) / radians_per_turn};
}

Contour zoom_contour(std::size_t points, const ChirpZOptions& options) {
    const ZoomBand& band = *options.band;
    if (options.w || options.a != 1.0) {
        refuse("band is set together with w or a, but the band gives both");
    }
    if (!std::isfinite(band.high - band.low)) {
        refuse("band is from {} to {}, but must be finite", band.low, band.high);
    }
    const std::size_t steps = band.endpoint && points > 1 ? points - 1 : points;
    return {.a = {.turns = band.low}, .w = {.turns = static_cast<long double>(band.low) - band.high, .divisor = steps}};
}

// The convolution rounds every output in proportion to the largest power of w, however small that output is.
// The limits leave about eight bits of the weakest output.
void require_powers_in_range(const Problem& problem, const Contour& contour) {
    const bool is_double = format_of(problem.input).is_double();
    const std::string_view precision = is_double ? "double" : "single";
    const auto bits_of = [](const Logarithm& base, double exponent) {
        return static_cast<double>(base.of_magnitude) * exponent / std::numbers::ln2;
    };
    const auto longest_lag = static_cast<double>(std::max(problem.size, problem.points) - 1);
    const double chirp_bits = std::abs(bits_of(contour.w, longest_lag * longest_lag / 2));
    if (const int limit = is_double ? 44 : 16; chirp_bits > limit) {
        refuse(
            "w is too far from the unit circle for {} samples and {} points: the spiral's powers span a factor of "
            "2^{:.1f}, and overflow {} precision beyond 2^{}",
            problem.size, problem.points, chirp_bits, precision, limit);
    }
    const double start_bits = -bits_of(contour.a, static_cast<double>(problem.size - 1));
    if (const int limit = is_double ? 512 : 64; start_bits > limit) {
        refuse(
            "a is too far inside the unit circle for {} samples: the spiral's powers reach 2^{:.1f}, and overflow {} "
            "precision beyond 2^{}",
            problem.size, start_bits, precision, limit);
    }
}

}  // namespace

Contour checked_contour(const Problem& problem, const ChirpZOptions& options) {
    if (options.band) {
        return zoom_contour(problem.points, options);
    }
    const Logarithm dft_step{.turns = -1, .divisor = problem.points};
    const Contour contour{checked_logarithm("a", options.a), options.w ? checked_logarithm("w", *options.w) : dft_step};
    require_powers_in_range(problem, contour);
    return contour;
}

Reduction chirp_z_reduction(const Problem& problem) {
    return {fft::TransformKind::complex_filter,
            convolution_size(problem.size, problem.points),
            {.factors = problem.size},
            {.factors = problem.points}};
}

Tables chirp_z_tables(const Problem& problem, const Contour& contour) {
    const Powers root_of_w({contour.w.of_magnitude / 2, contour.w.turns / 2, contour.w.divisor});
    const Powers inverse_of_a({-contour.a.of_magnitude, -contour.a.turns, contour.a.divisor});
    Tables tables{.input_factors = Values(problem.size), .output_factors = Values(problem.points)};
    Values taps(chirp_z_reduction(problem).fft_size);
    for (std::size_t n = 0; n < std::max(problem.size, problem.points); ++n) {
        const std::complex<double> chirp = root_of_w(std::uint64_t{n} * n);
        const std::complex<double> reciprocal = std::conj(chirp) / std::norm(chirp);
        if (n < problem.size) {
            tables.input_factors[n] = inverse_of_a(n) * chirp;
            taps[n == 0 ? 0 : taps.size() - n] = reciprocal;
        }
        if (n < problem.points) {
            tables.output_factors[n] = chirp;
            taps[n] = reciprocal;
        }
    }
    tables.response = response_of(std::move(taps));
    return tables;
}

}  // namespace clsignal::derived
