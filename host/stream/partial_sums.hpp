// Rounding error grows with the length of a running sum, so long sums are made of partial ones.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace clsignal::stream {

/// Terms per partial sum. The square root makes both levels equally long; short sums stay in one piece.
inline std::size_t partial_sum_length(std::size_t terms) {
    constexpr std::size_t shortest = 256;
    return std::max(shortest, static_cast<std::size_t>(std::sqrt(static_cast<double>(terms))));
}

}  // namespace clsignal::stream
