#include "fft/rader.hpp"

#include "math/roots.hpp"
#include "math/transform.hpp"

namespace clsignal::fft {

// A number is a primitive root if its powers first return to 1 at the exponent prime - 1.
std::vector<std::size_t> primitive_powers(std::size_t prime) {
    for (std::size_t root = 2;; ++root) {
        std::vector<std::size_t> powers{1, root};
        while (powers.back() != 1) {
            powers.push_back(powers.back() * root % prime);
        }
        if (powers.size() == prime) {
            return powers;
        }
    }
}

std::vector<std::complex<double>> rader_spectrum(const std::vector<std::size_t>& powers) {
    const std::size_t length = powers.size() - 1;
    const math::Roots roots(powers.size());
    std::vector<std::complex<double>> values(length);
    for (std::size_t q = 0; q < length; ++q) {
        values[q] = roots(powers[length - q]) / static_cast<double>(length);
    }
    math::transform(values);
    return values;
}

}  // namespace clsignal::fft
