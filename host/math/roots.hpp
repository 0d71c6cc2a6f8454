// Roots of unity and the host's transform, for making kernels' tables.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace clsignal::math {

/// exp(-2 pi i k / n) for any k, worked out in long double from two tables of about sqrt(n) entries.
class Roots {
public:
    explicit Roots(std::size_t n);
    std::complex<double> operator()(std::size_t k) const;

private:
    std::size_t n_;
    std::size_t fine_bits_;
    std::vector<std::complex<long double>> coarse_;
    std::vector<std::complex<long double>> fine_;
};

/// The unscaled forward transform of a power-of-two number of values, in place.
void transform(std::vector<std::complex<double>>& values);

}  // namespace clsignal::math
