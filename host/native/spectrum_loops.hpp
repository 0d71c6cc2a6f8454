// The vectorised loops of the spectra. loops.hpp gives the rules that all loops follow.
#pragma once

#include <cstddef>

#include "runtime/facts.hpp"

namespace clsignal::native {

template <class T>
struct SpectrumLoops {
    /// Subtracts the mean, or the least-squares line, from `count` samples that have `parts` parts each.
    void (*remove_trend)(const T* from, std::size_t count, std::size_t parts, bool is_linear, T* to);
    /// Writes a b + c. `to` may overlap `c`, if it does not start after `c`.
    void (*multiply_add)(const T* a, const T* b, const T* c, std::size_t scalars, T* to);
    /// Multiplies conj(a) by b, which are `rows` rows of `points` points, and sums down the columns.
    void (*correlate)(const T* a, const T* b, std::size_t rows, std::size_t points, T* to);
};

/// The loops of the instruction set of widest_loops().
template <class T>
const SpectrumLoops<T>& spectrum_loops(const runtime::DeviceFacts& facts);

}  // namespace clsignal::native
