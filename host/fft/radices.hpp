// Splitting a transform into passes.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "dispatch/stage.hpp"

namespace clsignal::fft {

inline constexpr std::size_t largest_radix = 16;
inline constexpr std::size_t largest_prime_radix = 13;

/// The radices with the least total cost whose product is `size`, larger ones first. No factor of `size` may be
/// above largest_prime_radix.
std::vector<std::size_t> cheapest_radices(std::size_t size, const std::function<double(std::size_t)>& cost);

/// Factors `size` into the fewest radices, as equal as possible. Only a prime radix may exceed `largest`.
std::vector<std::size_t> radices_for(std::size_t size, std::size_t largest);

/// Factors `size` into the fewest lengths that each satisfy `fits`, as equal as possible.
std::vector<std::size_t> split_evenly(std::size_t size, const std::function<bool(std::size_t)>& fits);

/// Returns a fast FFT size of at least `least`, for zero padding.
std::size_t quick_size_from(std::size_t least);

/// An entry of a pass list, which a kernel expands with a macro of its own: "PASS(8, 64, 0) ".
std::string pass_entry(std::initializer_list<std::size_t> numbers);

/// The value of RADICES in cl/fft/butterflies.cl: bit r is set if radix r is used.
std::size_t radix_bits(std::span<const std::size_t> radices);

/// Adds the define and the table of cl/fft/roots.cl, for the roots of this order.
void add_roots(dispatch::Stage& stage, std::size_t order);

}  // namespace clsignal::fft
