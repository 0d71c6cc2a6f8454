// The vectorised loops of recursive filters. native/loops.hpp gives the rules that all loops follow.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "runtime/facts.hpp"

namespace clsignal::native {

/// A power of a section's state matrix A, as diag(whole) + rest. cl/common/section.cl declares the same layout.
template <class T>
struct Transition {
    std::array<T, 2> whole;
    std::array<std::array<T, 2>, 2> rest;
};

/// One section, for steps of one frame and of four frames. cl/common/section.cl declares the same layout.
template <class T>
struct Coefficients {
    Transition<T> one_frame;
    Transition<T> four_frames;
    std::array<T, 4> impulse_response;
    std::array<std::array<T, 2>, 3> state_to_output;  ///< The state's share in outputs 1 to 3 of a step.
    std::array<std::array<T, 2>, 4> input_to_state;   ///< Each input's share in the state after a step.
};

/// The consecutive frames that one lane takes, when the lanes run along time.
inline constexpr std::size_t block_frames = 16;
/// The lanes of the widest vector.
inline constexpr std::size_t most_blocks = 16;
/// A section's state is two values, followed by their two rounding errors.
inline constexpr std::size_t state_rows = 4;

/// What carries one section's state from block to block.
template <class T>
struct BlockCoefficients {
    std::array<std::array<T, 2>, block_frames> input_to_state;
    /// powers[i][j][n] is element (i, j) of the transition over n blocks.
    std::array<std::array<std::array<T, most_blocks>, 2>, 2> powers;
    /// Element n is the transition over n + 1 blocks.
    std::array<Transition<T>, most_blocks> transitions;
};

/// A cascade, and the states of the `width` real signals that are interleaved in its input.
template <class T>
struct IirCall {
    std::span<const Coefficients<T>> sections;
    /// Empty if the filter grows so fast that a transition over several blocks would overflow.
    std::span<const BlockCoefficients<T>> blocks;
    std::size_t width;
    /// Each section has state_rows rows, with a column for each signal. The last vector may reach into padding.
    T* states;
    std::size_t state_pitch;
};

template <class T>
struct IirLoops {
    /// Filters `frames` frames. `to` may be the same array as `from`.
    void (*filter)(const IirCall<T>&, const T* from, std::size_t frames, T* to);
};

/// Whether each lane takes a block of frames. Otherwise each lane takes one of the `width` signals.
constexpr bool lanes_run_along_time(std::size_t width, std::size_t lanes) { return 2 * width <= lanes; }

/// A shuffle that moves the second vector up by `Distance` lanes, and fills the lowest lanes from the first vector.
template <std::size_t Lanes, std::size_t Distance>
constexpr int raised_lane(std::size_t lane) {
    return static_cast<int>(Lanes + lane - Distance);
}

/// The loops in the instruction set of widest_loops().
template <class T>
const IirLoops<T>& iir_loops(const runtime::DeviceFacts& facts);

}  // namespace clsignal::native
