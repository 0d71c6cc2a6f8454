// The analytic signal as a circular convolution of N points, which doubles the positive frequencies and removes the
// negative frequencies.
//
// If N has a large prime factor, each FFT of N points would itself be a convolution.
// One linear convolution with two periods of the impulse response then does half that work.
#include <utility>

#include "derived/reduction.hpp"
#include "fft/radices.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::derived {
namespace {

// DC and the Nyquist bin belong to both halves of the spectrum, and so keep a gain of one.
Values one_sided_response(std::size_t period) {
    Values response(period);
    for (std::size_t bin = 0; 2 * bin <= period; ++bin) {
        response[bin] = (bin == 0 || 2 * bin == period ? 1 : 2) / static_cast<double>(period);
    }
    return response;
}

// The impulse response of the Hilbert transform, at a lag from 1 to period - 1. `roots` has the order 4 period.
double hilbert_tap(std::size_t lag, std::size_t period, const math::Roots& roots) {
    const auto cotangent = [&](std::size_t power) {
        const std::complex<long double> root = roots.precise(power);
        return static_cast<double>(-root.real() / root.imag()) / static_cast<double>(period);
    };
    if (period % 2 == 0) {
        return lag % 2 == 1 ? 2 * cotangent(2 * lag) : 0;
    }
    return cotangent(lag % 2 == 1 ? lag : lag + period);
}

}  // namespace

Reduction hilbert_reduction(const Problem& problem) {
    const std::size_t period = problem.points;
    const bool is_smooth = math::is_smooth(period, fft::largest_prime_radix);
    return {fft::TransformKind::complex_filter, is_smooth ? period : convolution_size(problem.used_samples(), period)};
}

Tables hilbert_tables(const Problem& problem) {
    const std::size_t period = problem.points;
    const std::size_t fft_size = hilbert_reduction(problem).fft_size;
    if (fft_size == period) {
        return {.response = one_sided_response(period)};
    }
    const math::Roots roots(4 * period);
    Values taps(fft_size);
    taps[0] = 1;
    for (std::size_t lag = 1; lag < period; ++lag) {
        taps[lag] = {0, hilbert_tap(lag, period, roots)};
        if (lag < problem.size) {
            taps[fft_size - lag] = -taps[lag];
        }
    }
    return {.response = response_of(std::move(taps))};
}

}  // namespace clsignal::derived
