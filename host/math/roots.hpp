// Roots of unity, for the kernels' twiddle tables.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace clsignal::math {

/// exp(-2 pi i k / n) for any k, worked out in long double from two tables of about sqrt(n) entries.
class Roots {
public:
    explicit Roots(std::size_t n);
    std::complex<double> operator()(std::size_t k) const { return std::complex<double>(precise(k)); }
    [[nodiscard]] std::complex<long double> precise(std::size_t k) const;

private:
    std::size_t n_;
    std::size_t fine_bits_;
    std::vector<std::complex<long double>> coarse_;
    std::vector<std::complex<long double>> fine_;
};

/// A complex product without std::complex's check for infinities, which costs several times as much.
template <class T>
std::complex<T> product(const std::complex<T>& a, const std::complex<T>& b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

}  // namespace clsignal::math
