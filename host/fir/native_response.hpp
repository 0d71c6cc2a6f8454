// What the native filters share: their dimensions, their inputs, and the frequency response of some of their taps.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "common/values.hpp"
#include "fft/native_line.hpp"

namespace clsignal::fir {

/// The size of a filter, without its taps' values. NativeOutputs describes branches.
struct Dimensions {
    std::size_t taps;
    std::size_t branches;
    std::size_t parts;  ///< Of a sample.
    bool complex_taps;
    std::size_t inputs;    ///< The signals that each branch sums.
    std::size_t tap_sets;  ///< The number of channels in a diagonal matrix, and otherwise 1.

    /// The list of taps is ordered by set, then by branch, and then by input.
    [[nodiscard]] std::size_t responses() const { return tap_sets * branches * inputs; }
    /// The response that a channel's branch applies to its first input.
    [[nodiscard]] std::size_t first_response(std::size_t channel, std::size_t branch) const {
        return ((tap_sets > 1 ? channel : 0) * branches + branch) * inputs;
    }
};

/// The input signals of one channel in a tile.
template <class T>
struct NativeInputs {
    std::size_t channel;
    T* start;           ///< Frame 0 of the first input. The history lies before frame 0.
    std::size_t pitch;  ///< The scalars from one input to the next.
};

/// Transforms `count` taps from `first` on, padded with zeros, and divided by the FFT's size. Allocates nothing.
/// `padded` is scratch memory for the FFT's input, whose samples have `parts` parts.
/// The taps are rotated `advance` places towards the start, which moves the results of a circular convolution likewise.
template <class T>
void compute_response(const fft::NativeLine<T>& forward, const Values& taps, std::size_t first, std::size_t count,
                      std::size_t parts, std::span<T> padded, T* response, std::size_t advance = 0) {
    const double scale = static_cast<double>(parts) / static_cast<double>(padded.size());
    std::ranges::fill(padded, T{});
    for (std::size_t i = 0; i < count && first + i < taps.size(); ++i) {
        padded[i * parts] = static_cast<T>(taps[first + i].real() * scale);
        if (parts == 2) {
            padded[2 * i + 1] = static_cast<T>(taps[first + i].imag() * scale);
        }
    }
    std::ranges::rotate(padded, padded.begin() + static_cast<std::ptrdiff_t>(advance * parts));
    forward.run(padded.data(), response);
}

}  // namespace clsignal::fir
