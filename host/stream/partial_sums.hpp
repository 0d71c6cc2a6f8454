// Rounding error grows with the length of a running sum, so kernels split a long sum into partial sums.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace clsignal::stream {

/// The number of terms in each partial sum. The square root balances the two levels of summation.
/// A short sum is not split.
inline std::size_t partial_sum_length(std::size_t terms) {
    constexpr std::size_t shortest = 256;
    return std::max(shortest, static_cast<std::size_t>(std::sqrt(static_cast<double>(terms))));
}

}  // namespace clsignal::stream
