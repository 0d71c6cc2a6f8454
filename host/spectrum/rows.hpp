// How the frames of a launch are divided into rows. cl/spectrum/rows.cl has the same map.
#pragma once

#include <cstddef>

#include "math/integers.hpp"

namespace clsignal::spectrum {

/// The length of an average that never ends.
inline constexpr std::size_t endless = std::size_t{1} << 62;

/// A row has up to `frames_per_row` consecutive frames, and never spans two averages.
struct RowMap {
    std::size_t frames_per_row = 1;
    std::size_t summed = 0;  ///< The frames that the first average already has.
    std::size_t averages = endless;

    [[nodiscard]] std::size_t frames_in(std::size_t rows) const {
        const std::size_t first_rows = math::ceil_div(averages - summed, frames_per_row);
        if (rows < first_rows) {
            return rows * frames_per_row;
        }
        const std::size_t later = rows - first_rows;
        return averages - summed + later / rows_per_average() * averages + later % rows_per_average() * frames_per_row;
    }

    [[nodiscard]] std::size_t rows_for(std::size_t frames) const {
        return math::least_where(0, frames, [&](std::size_t rows) { return frames_in(rows) >= frames; });
    }

private:
    [[nodiscard]] std::size_t rows_per_average() const { return math::ceil_div(averages, frames_per_row); }
};

}  // namespace clsignal::spectrum
