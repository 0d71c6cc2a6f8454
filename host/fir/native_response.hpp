// What the native FFT-based filters share: their dimensions, and the frequency response of some of their taps.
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
};

/// Transforms `count` taps from `first` on, padded with zeros, and divided by the FFT's size. Allocates nothing.
/// `padded` is scratch memory for the FFT's input, whose samples have `parts` parts.
template <class T>
void compute_response(const fft::NativeLine<T>& forward, const Values& taps, std::size_t first, std::size_t count,
                      std::size_t parts, std::span<T> padded, T* response) {
    const double scale = static_cast<double>(parts) / static_cast<double>(padded.size());
    std::ranges::fill(padded, T{});
    for (std::size_t i = 0; i < count && first + i < taps.size(); ++i) {
        padded[i * parts] = static_cast<T>(taps[first + i].real() * scale);
        if (parts == 2) {
            padded[2 * i + 1] = static_cast<T>(taps[first + i].imag() * scale);
        }
    }
    forward.run(padded.data(), response);
}

}  // namespace clsignal::fir
