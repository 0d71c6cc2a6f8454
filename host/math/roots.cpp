#include "math/roots.hpp"

#include <cmath>
#include <numbers>

#include "math/integers.hpp"

namespace clsignal::math {
namespace {

// The angle is reduced to the first quadrant in integers, so that the roots on the axes are exact.
std::complex<long double> root(std::size_t k, std::size_t n) {
    const std::size_t quarters = 4 * k / n;
    const long double angle =
        std::numbers::pi_v<long double> / 2 * static_cast<long double>(4 * k % n) / static_cast<long double>(n);
    std::complex<long double> value(std::cos(angle), -std::sin(angle));
    for (std::size_t quarter = 0; quarter < quarters; ++quarter) {
        value = {value.imag(), -value.real()};
    }
    return value;
}

}  // namespace

Roots::Roots(std::size_t n, double gain) : n_(n), fine_bits_(floor_log2(n) / 2) {
    const std::size_t step = std::size_t{1} << fine_bits_;
    for (std::size_t k = 0; k < step; ++k) {
        fine_.push_back(root(k, n));
    }
    for (std::size_t k = 0; k < n; k += step) {
        coarse_.push_back(root(k, n) * static_cast<long double>(gain));
    }
    constexpr std::size_t least_split_order = 1 << 14;
    if (n < least_split_order) {
        return;
    }
    for (const std::complex<long double>& value : fine_) {
        fine_offsets_.emplace_back(value - 1.0L);
    }
    for (const std::complex<long double>& value : coarse_) {
        const std::complex<double> rounded(value);
        split_coarse_.push_back({rounded, std::complex<double>(value - std::complex<long double>(rounded))});
    }
}

std::complex<long double> Roots::precise(std::size_t k) const {
    k %= n_;
    return product(coarse_[k >> fine_bits_], fine_[k & (fine_.size() - 1)]);
}

}  // namespace clsignal::math
