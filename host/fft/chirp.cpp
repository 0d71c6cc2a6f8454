// Bluestein's algorithm. Since 2 j k = j^2 + k^2 - (k - j)^2, a DFT is a multiplication by a chirp, a convolution
// with the conjugate chirp, and a second multiplication by the chirp.
#include "fft/steps.hpp"
#include "math/roots.hpp"
#include "math/transform.hpp"

namespace clsignal::fft {

std::vector<std::complex<double>> Chirp::values() const {
    const math::Roots roots(2 * size);
    std::vector<std::complex<double>> chirp(size);
    for (std::size_t k = 0; k < size; ++k) {
        chirp[k] = roots(k * k);
    }
    return chirp;
}

// The lags size - 1 and 1 - size have the same value, so 2 size - 2 points are enough.
std::vector<std::complex<double>> Chirp::spectrum() const {
    std::vector<std::complex<double>> lags = values();
    lags.resize(padded);
    for (std::size_t k = 0; k < size; ++k) {
        lags[k] = std::conj(lags[k]) / static_cast<double>(padded);
    }
    for (std::size_t k = 1; k < size; ++k) {
        lags[padded - k] = lags[k];
    }
    math::transform(lags);
    return lags;
}

}  // namespace clsignal::fft
