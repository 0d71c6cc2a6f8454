// Integer arithmetic for sizes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <limits>
#include <vector>

namespace clsignal::math {

/// Most streams divide by one, and a division takes a noticeable part of a short call.
constexpr std::size_t ceil_div(std::size_t a, std::size_t b) { return b == 1 ? a : a / b + (a % b == 0 ? 0 : 1); }
constexpr std::size_t round_up(std::size_t a, std::size_t b) { return ceil_div(a, b) * b; }
constexpr std::size_t floor_log2(std::size_t a) { return static_cast<std::size_t>(std::bit_width(a)) - 1; }

/// Returns a * b, or SIZE_MAX on overflow. SIZE_MAX fails every later check of a limit.
constexpr std::size_t saturating_product(std::size_t a, std::size_t b) {
    std::size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<std::size_t>::max() : product;
}

/// Returns a + b, or SIZE_MAX on overflow.
constexpr std::size_t saturating_sum(std::size_t a, std::size_t b) {
    return a + std::min(b, std::numeric_limits<std::size_t>::max() - a);
}

/// The least n from `lowest` to `highest` for which `holds(n)`, or `highest` if there is none below it.
/// Once `holds` is true, it must stay true for every larger n.
template <class Predicate>
std::size_t least_where(std::size_t lowest, std::size_t highest, const Predicate& holds) {
    while (lowest < highest) {
        const std::size_t middle = lowest + (highest - lowest) / 2;
        if (holds(middle)) {
            highest = middle;
        } else {
            lowest = middle + 1;
        }
    }
    return lowest;
}

/// Returns the prime factors in ascending order, with repeats.
inline std::vector<std::size_t> prime_factors(std::size_t n) {
    std::vector<std::size_t> factors;
    for (std::size_t p = 2; p * p <= n; ++p) {
        for (; n % p == 0; n /= p) {
            factors.push_back(p);
        }
    }
    if (n > 1) {
        factors.push_back(n);
    }
    return factors;
}

/// Whether no prime factor of `n` is above `largest`.
constexpr bool is_smooth(std::size_t n, std::size_t largest) {
    for (std::size_t p = 2; p <= largest; ++p) {
        while (n % p == 0) {
            n /= p;
        }
    }
    return n == 1;
}

/// Returns the numbers from `lowest` to 2 * `lowest` that have no prime factor above 7, in ascending order.
inline std::vector<std::size_t> smooth_numbers_from(std::size_t lowest) {
    std::vector<std::size_t> numbers{1};
    for (const std::size_t prime : {2U, 3U, 5U, 7U}) {
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            if (numbers[i] * prime <= 2 * lowest) {
                numbers.push_back(numbers[i] * prime);
            }
        }
    }
    std::erase_if(numbers, [lowest](std::size_t n) { return n < lowest; });
    std::ranges::sort(numbers);
    return numbers;
}

}  // namespace clsignal::math
