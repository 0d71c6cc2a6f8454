// Integer arithmetic for sizes.
#pragma once

#include <bit>
#include <cstddef>
#include <limits>

namespace clsignal::math {

constexpr std::size_t ceil_div(std::size_t a, std::size_t b) { return a / b + (a % b == 0 ? 0 : 1); }
constexpr std::size_t round_up(std::size_t a, std::size_t b) { return ceil_div(a, b) * b; }
constexpr std::size_t floor_log2(std::size_t a) { return static_cast<std::size_t>(std::bit_width(a)) - 1; }

/// a * b, or the largest size where that overflows, which every limit then refuses.
constexpr std::size_t saturating_product(std::size_t a, std::size_t b) {
    constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();
    return b != 0 && a > largest / b ? largest : a * b;
}

}  // namespace clsignal::math
