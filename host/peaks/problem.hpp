// What Peaks computes, and its strategies. An array of one axis is a single row.
//
// Every family first stores the cells' values in a plane, whose rows have a halo at each end.
// The halo holds zeros, or the cells of the other end if the axis wraps.
// The training sums then take two steps, down the columns and along the row, and so cost the window's height plus its
// width. Nothing is subtracted from a sum, so a strong cell leaves no rounding error outside its own window.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "clsignal/peaks.hpp"
#include "dispatch/task.hpp"

namespace clsignal::peaks {

struct Axis {
    std::size_t length = 1;
    std::size_t guard = 0;
    std::size_t training = 0;
    bool wraps = false;

    /// From a cell to its farthest training cell.
    [[nodiscard]] std::size_t reach() const { return guard + training; }
    /// From a cell to the farthest cell that the search reads.
    [[nodiscard]] std::size_t halo() const { return std::max<std::size_t>(reach(), 1); }
};

struct Problem {
    SampleType input = SampleType::f32;
    Axis rows{};
    Axis columns{};
    double threshold = 0;
    double factor = 1;
    std::size_t max_peaks = 1;
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;

    [[nodiscard]] bool averages() const { return rows.training + columns.training > 0; }
    [[nodiscard]] bool takes_power() const { return format_of(input).parts == 2 || format_of(input).is_integer; }
    [[nodiscard]] std::size_t cells() const { return rows.length * columns.length; }
    /// The arrays in a unit of work, whose cells alternate in the input.
    [[nodiscard]] std::size_t interleaved() const { return layout == Layout::interleaved ? channels : 1; }
    [[nodiscard]] std::size_t unit_cells() const { return interleaved() * cells(); }
    /// The scalars in a row of the plane. A vector may overrun the halo once in each step of the sums.
    [[nodiscard]] std::size_t pitch(std::size_t lanes) const {
        return columns.length + 2 * (columns.halo() + lanes - 1);
    }

    [[nodiscard]] dispatch::CallUnit call_unit() const { return {"arrays", unit_cells() * format_of(input).bytes()}; }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

/// Refuses bad options by name.
Problem problem_for(SampleType input, const PeaksOptions& options);

/// The four kernels of cl/peaks/peaks.cl, and the sizes of their intermediate results.
struct Recipe {
    dispatch::Stage fill_plane;
    dispatch::Stage search_tiles;
    dispatch::Stage scan_counts;
    dispatch::Stage write_list;
    std::size_t pitch;
    std::size_t tiles_per_row;
    std::size_t slots;  ///< The most peaks in a tile.
};

inline std::vector<dispatch::Stage> stages_of(const Recipe& recipe) {
    return {recipe.fill_plane, recipe.search_tiles, recipe.scan_counts, recipe.write_list};
}

std::array<dispatch::Strategy<Problem, Recipe>, 3> strategies();
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem);

}  // namespace clsignal::peaks
