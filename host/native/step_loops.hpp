// The vectorised loops of a pipeline's FM discriminator and gain control.
#pragma once

#include <cstddef>

#include "native/loops.hpp"

namespace clsignal::native {

template <class T>
struct StepLoops {
    /// Writes `scale` times the radians from each point of `previous` to the same point of `from`.
    void (*phase_advances)(const T* from, const T* previous, T scale, std::size_t points, T* to);
    /// Replaces each power with the gain that brings its square root to `level`, or with `max_gain` if that is less.
    void (*gains)(T level, T max_gain, std::size_t count, T* powers);
};

/// The loops for the instruction set of `set`.
template <class T>
const StepLoops<T>& step_loops(const Loops<T>& set);

}  // namespace clsignal::native
