// Which lengths of a dot product are compiled into a kernel.
#pragma once

#include <cstddef>

namespace clsignal::stream {

/// Returns `vectors` if a dot product of so many vectors is worth a program of its own, and otherwise 0.
/// A short product is much faster unrolled, with its taps in registers. All longer products share one program.
constexpr std::size_t unrolled_vectors(std::size_t vectors) {
    constexpr std::size_t longest = 12;
    return vectors <= longest ? vectors : 0;
}

}  // namespace clsignal::stream
