// Splitting a transform into passes.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

namespace clsignal::fft {

/// The fewest radices, none above `largest` and as even as can be, whose product is `size`. Larger ones come first.
std::vector<std::size_t> radices_for(std::size_t size, std::size_t largest);

/// An entry of a pass list, which a kernel expands with a macro of its own: "PASS(8, 64, 0) ".
std::string pass_entry(std::initializer_list<std::size_t> numbers);

}  // namespace clsignal::fft
