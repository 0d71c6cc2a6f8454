#include "fft/lanes_head.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <vector>

#include "fft/radices.hpp"

namespace clsignal::fft {
namespace {

// The shortest plane whose input, output, scratch and twiddles together overflow a core's own cache.
constexpr std::size_t least_streamed_bytes = 512 << 10;
// SIXTEENTH_ROOTS in the kernel.
constexpr std::size_t sixteenth_roots = 10;

// Returns the first row of each tile. The last tile may overlap the tile before.
std::vector<std::size_t> tile_starts(std::size_t rows, std::size_t lanes) {
    std::vector<std::size_t> starts;
    for (std::size_t row = 0; row < rows; row += lanes) {
        starts.push_back(std::min(row, rows - lanes));
    }
    return starts;
}

// The lanes of these twiddles run along the rows.
void add_head_twiddles(dispatch::Table& table, std::size_t head, std::size_t rows, std::size_t lanes, bool streaming) {
    const math::Roots roots(head * rows);
    for (const std::size_t start : tile_starts(streaming ? lanes : rows, lanes)) {
        for (std::size_t k = 1; k < head; ++k) {
            add_lane_twiddles(table, roots, lanes, start, k);
        }
    }
    if (streaming) {
        for (const std::size_t start : tile_starts(rows, lanes)) {
            for (std::size_t k = 1; k < head; ++k) {
                table.add(roots(start * k));
            }
        }
    }
}

// The lanes of these twiddles run along the head's bins.
void add_square_head_twiddles(dispatch::Table& table, std::size_t rows, std::size_t lanes, bool streaming) {
    const math::Roots roots(lanes * rows);
    for (std::size_t power = 0; power < sixteenth_roots; ++power) {
        table.add_split(std::vector(lanes, roots(power * rows)));
    }
    for (const std::size_t start : tile_starts(streaming ? lanes : rows, lanes)) {
        for (std::size_t row = start; row < start + lanes; ++row) {
            add_lane_twiddles(table, roots, lanes, 0, row);
        }
    }
    if (streaming) {
        for (const std::size_t start : tile_starts(rows, lanes)) {
            add_lane_twiddles(table, roots, lanes, 0, start);
        }
    }
}

}  // namespace

void add_lane_twiddles(dispatch::Table& table, const math::Roots& roots, std::size_t lanes, std::size_t first,
                       std::size_t k) {
    std::vector<std::complex<double>> vector(lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        vector[lane] = roots((first + lane) * k);
    }
    table.add_split(vector);
}

void add_head(dispatch::Stage& stage, std::size_t head, const LanesPasses& column, std::size_t lanes,
              std::size_t scalar_bytes) {
    const bool square = head == 16 && lanes == 16;
    const bool streaming = head * column.rows() * 2 * scalar_bytes >= least_streamed_bytes;
    const std::array<std::size_t, 1> head_radix{square ? 4 : head};
    stage.program.define("HEAD", head)
        .define("RADICES", radix_bits(column.radices()) | radix_bits(head_radix))
        .flag("SQUARE_HEAD", square)
        .flag("STREAMING", streaming);
    dispatch::Table& twiddles = stage.add_table("head_twiddles");
    if (square) {
        add_square_head_twiddles(twiddles, column.rows(), lanes, streaming);
    } else {
        add_head_twiddles(twiddles, head, column.rows(), lanes, streaming);
    }
}

}  // namespace clsignal::fft
