// The vectorised loops of Peaks, which follow cl/peaks/search.cl. Each loop rounds its count up to whole vectors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/facts.hpp"

namespace clsignal::native {

/// One axis of a search. `before` and `after` count the cells on either side of a tile's first cell.
struct PeaksAxis {
    std::size_t guard;
    std::size_t reach;
    std::size_t before;
    std::size_t after;
};

/// Consecutive cells of one row.
template <class T>
struct PeaksTile {
    std::array<const T*, 3> rows;  ///< The first cell, with the cell above and the cell below.
    std::size_t cells;
    PeaksAxis vertical;
    PeaksAxis horizontal;
    /// The sums down the columns, from `horizontal.reach` columns before the first cell on.
    const T* beyond;
    const T* whole;
    T threshold;
    T factor;
};

template <class T>
struct PeaksLoops {
    /// Sums `count` scalars of each row, element by element.
    void (*sum_rows)(std::span<const T* const> rows, std::size_t count, T* to);
    /// Lists the places of the tile's peaks and their thresholds, and returns how many there are.
    /// Both lists need room for every cell.
    std::size_t (*search)(const PeaksTile<T>&, std::uint32_t* places, T* thresholds);
};

template <class T>
const PeaksLoops<T>& peaks_loops(const runtime::DeviceFacts& facts);

}  // namespace clsignal::native
