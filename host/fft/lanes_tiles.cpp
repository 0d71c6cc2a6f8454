#include "fft/lanes_tiles.hpp"

#include <array>
#include <complex>

#include "fft/radices.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

constexpr std::size_t chunk_bytes = 16;

}  // namespace

void add_tiles(dispatch::Stage& stage, const LanesPasses& passes, std::size_t lanes, std::size_t scalar_bytes) {
    const std::size_t chunk_lanes = chunk_bytes / scalar_bytes;
    const std::size_t chunks = lanes / chunk_lanes;
    stage.program.define("ROWS", passes.rows())
        .define("TILE_ROWS", passes.radices().back())
        .define("RADICES", radix_bits(passes.radices()) | radix_bits(std::array{chunks, chunk_lanes}));
    const math::Roots roots(passes.rows() * lanes);
    dispatch::Table& twiddles = stage.add_table("tile_twiddles");
    std::vector<std::complex<double>> vector(lanes);
    for (std::size_t row = 0; row < passes.rows(); ++row) {
        const std::size_t frequency = passes.frequency_of(row);
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            vector[lane] = roots(frequency * lane);
        }
        twiddles.add_split(vector);
    }
    for (std::size_t bin = 0; bin < chunks; ++bin) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            vector[lane] = roots(bin * (lane % chunk_lanes) * passes.rows());
        }
        twiddles.add_split(vector);
    }
}

// Follows each point back through the two passes of the FFT across the lanes.
// That FFT's bin is first_bin + chunks * second_bin, and consecutive bins are `rows` apart in the whole spectrum.
std::vector<std::uint32_t> tile_bin_order(const LanesPasses& passes, std::size_t lanes, std::size_t scalar_bytes) {
    const std::size_t chunk_lanes = chunk_bytes / scalar_bytes;
    const std::size_t chunks = lanes / chunk_lanes;
    const std::size_t rows = passes.rows();
    std::vector<std::uint32_t> order;
    order.reserve(rows * lanes);
    for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t second_bin = row % chunk_lanes;
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const std::size_t row_between = row - second_bin + lane % chunk_lanes;
            const std::size_t first_bin = row_between % chunks;
            const std::size_t row_before = row_between - first_bin + lane / chunk_lanes;
            const std::size_t bin = passes.frequency_of(row_before) + (first_bin + chunks * second_bin) * rows;
            order.push_back(static_cast<std::uint32_t>(bin));
        }
    }
    return order;
}

}  // namespace clsignal::fft
