// The native loop of a resampler at any ratio. loops.hpp gives the rules for all loops.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/facts.hpp"

namespace clsignal::native {

/// `count` outputs at evenly spaced real positions, as in cl/multirate/interpolator.cl. Fractions count 2^-64 frames.
template <class T>
struct Interpolation {
    /// [phase][power][length]. The weights start at the oldest frame, and each is repeated for each part of a sample.
    const T* coefficients;
    std::size_t length;  ///< The scalars in a window, which is a whole number of vectors.
    std::size_t parts;   ///< 1 for real samples, 2 for complex samples.
    std::size_t degree;  ///< 2 or 3.
    std::size_t phase_bits;
    std::uint64_t fraction;  ///< Of the first output's position.
    std::size_t step_frames;
    std::uint64_t step_fraction;
    std::size_t count;
};

template <class T>
struct RatioLoops {
    std::size_t lanes;
    /// `window` is the first output's window.
    void (*interpolate)(const Interpolation<T>&, const T* window, T* to);
};

/// The loops in the instruction set of widest_loops().
template <class T>
const RatioLoops<T>& ratio_loops(const runtime::DeviceFacts& facts);

}  // namespace clsignal::native
