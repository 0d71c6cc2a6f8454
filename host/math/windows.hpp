// The Bessel function for Kaiser windows, which windows and filter design share.
#pragma once

namespace clsignal::math {

/// The modified Bessel function I0. Not every standard library has std::cyl_bessel_i.
inline double bessel_i0(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > 1e-18 * sum; ++k) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

}  // namespace clsignal::math
