#include "fft/lanes_convolution.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "fft/radices.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

// Eight complex vectors fill half of the 32 registers that come with 16 lanes.
std::size_t tile_rows(std::size_t lanes) { return std::min<std::size_t>(lanes, 8); }

std::vector<std::size_t> followed_by(std::vector<std::size_t> radices, std::size_t last) {
    radices.push_back(last);
    return radices;
}

}  // namespace

LanesConvolution::LanesConvolution(std::vector<std::size_t> radices, std::size_t lanes, std::size_t scalar_bytes)
    : passes_(followed_by(std::move(radices), tile_rows(lanes)), lanes, scalar_bytes),
      lanes_(lanes),
      scalar_bytes_(scalar_bytes) {}

std::size_t LanesConvolution::tiles(std::size_t size, std::size_t lanes) { return size / lanes / tile_rows(lanes); }

double LanesConvolution::cycles(const runtime::DeviceFacts& facts) const {
    constexpr double cached_bytes = 64 << 10;
    double per_row = 8 + 4.5 * static_cast<double>(math::floor_log2(lanes_ * tile_rows(lanes_)));
    for (std::size_t pass = 0; pass + 1 < passes_.radices().size(); ++pass) {
        per_row += 2 * pass_cycles(passes_.radices()[pass], facts);
    }
    const auto bytes = static_cast<double>(passes_.rows() * lanes_ * 2 * scalar_bytes_);
    const double cache_misses = 1 + 0.08 * std::max(0.0, std::log2(bytes / cached_bytes));
    const std::size_t registers_per_vector = math::ceil_div(lanes_ * scalar_bytes_, facts.vector_bytes);
    return per_row * cache_misses * static_cast<double>(passes_.rows() * registers_per_vector);
}

void LanesConvolution::add_to(dispatch::Stage& stage) const {
    passes_.add_to(stage, 1);
    stage.program.define("FIRST_RADIX", passes_.radices().front())
        .define("TILE_ROWS", tile_rows(lanes_))
        .define("PASSES", passes_.radices().size() - 1)
        .define("RADICES", radix_bits(passes_.radices()) | radix_bits(std::array{chunks(), chunk_lanes()}));
    const math::Roots roots(passes_.rows() * lanes_);
    dispatch::Table& twiddles = stage.add_table("tile_twiddles");
    std::vector<std::complex<double>> vector(lanes_);
    for (std::size_t row = 0; row < passes_.rows(); ++row) {
        const std::size_t frequency = passes_.frequency_of(row);
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            vector[lane] = roots(frequency * lane);
        }
        twiddles.add_split(vector);
    }
    for (std::size_t bin = 0; bin < chunks(); ++bin) {
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            vector[lane] = roots(bin * (lane % chunk_lanes()) * passes_.rows());
        }
        twiddles.add_split(vector);
    }
}

// Follows each point back through the two passes of the FFT across the lanes.
// That FFT's bin is first_bin + chunks() * second_bin, and consecutive bins are `rows` apart in the whole spectrum.
std::vector<std::uint32_t> LanesConvolution::bin_order() const {
    const std::size_t rows = passes_.rows();
    std::vector<std::uint32_t> order;
    order.reserve(rows * lanes_);
    for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t second_bin = row % chunk_lanes();
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            const std::size_t row_between = row - second_bin + lane % chunk_lanes();
            const std::size_t first_bin = row_between % chunks();
            const std::size_t row_before = row_between - first_bin + lane / chunk_lanes();
            order.push_back(static_cast<std::uint32_t>(passes_.frequency_of(row_before) +
                                                       (first_bin + chunks() * second_bin) * rows));
        }
    }
    return order;
}

}  // namespace clsignal::fft
