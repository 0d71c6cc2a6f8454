// Roots of unity, for the kernels' twiddle tables.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <vector>

namespace clsignal::math {

/// A complex product without std::complex's check for infinities, which costs several times as much.
template <class T>
std::complex<T> product(const std::complex<T>& a, const std::complex<T>& b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// `gain` exp(-2 pi i k / n) for any k, as the product of a coarse and a fine root from tables of about sqrt(n)
/// entries.
class Roots {
public:
    explicit Roots(std::size_t n, double gain = 1);

    /// The error is about half a unit in the last place of `gain`.
    std::complex<double> operator()(std::size_t k) const {
        if (fine_offsets_.empty()) {
            return std::complex<double>(precise(k));
        }
        k = k < n_ ? k : k % n_;
        const auto& [rounded, remainder] = split_coarse_[k >> fine_bits_];
        return rounded + (remainder + product(rounded, fine_offsets_[k & (fine_offsets_.size() - 1)]));
    }

    [[nodiscard]] std::complex<long double> precise(std::size_t k) const;

private:
    std::size_t n_;
    std::size_t fine_bits_;
    std::vector<std::complex<long double>> coarse_;
    std::vector<std::complex<long double>> fine_;
    // For a large n, a fine root is so near 1 that its offset from 1 needs no long double, which is slow.
    std::vector<std::array<std::complex<double>, 2>> split_coarse_;
    std::vector<std::complex<double>> fine_offsets_;
};

}  // namespace clsignal::math
