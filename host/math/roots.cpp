#include "math/roots.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::math {
namespace {

// Whole quarter turns are taken out in integers, so that roots on the axes are exact.
std::complex<long double> root(std::size_t k, std::size_t n) {
    const std::size_t quarters = 4 * k / n;
    const long double angle =
        std::numbers::pi_v<long double> / 2 * static_cast<long double>(4 * k % n) / static_cast<long double>(n);
    std::complex<long double> value(std::cos(angle), -std::sin(angle));
    for (std::size_t turn = 0; turn < quarters; ++turn) {
        value = {value.imag(), -value.real()};
    }
    return value;
}

// std::complex's own product checks for infinities, at several times the cost.
template <class T>
std::complex<T> product(const std::complex<T>& a, const std::complex<T>& b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

}  // namespace

Roots::Roots(std::size_t n) : n_(n), fine_bits_(floor_log2(n) / 2) {
    const std::size_t step = std::size_t{1} << fine_bits_;
    for (std::size_t k = 0; k < step; ++k) {
        fine_.push_back(root(k, n));
    }
    for (std::size_t k = 0; k < n; k += step) {
        coarse_.push_back(root(k, n));
    }
}

std::complex<double> Roots::operator()(std::size_t k) const {
    k %= n_;
    return std::complex<double>(product(coarse_[k >> fine_bits_], fine_[k & (fine_.size() - 1)]));
}

void transform(std::vector<std::complex<double>>& values) {
    const std::size_t n = values.size();
    const Roots roots(n);
    std::vector<std::complex<double>> twiddles(n / 2);
    for (std::size_t k = 0; k < twiddles.size(); ++k) {
        twiddles[k] = roots(k);
    }
    // Stockham's radix-2 passes: each turns `count` interleaved transforms into twice as many of half the length.
    std::vector<std::complex<double>> next(n);
    for (std::size_t count = 1; count < n; count *= 2) {
        for (std::size_t row = 0; row < n / 2; row += count) {
            for (std::size_t i = 0; i < count; ++i) {
                const std::complex<double> a = values[row + i];
                const std::complex<double> b = values[row + i + n / 2];
                next[2 * row + i] = a + b;
                next[2 * row + i + count] = product(a - b, twiddles[row]);
            }
        }
        std::swap(values, next);
    }
}

}  // namespace clsignal::math
