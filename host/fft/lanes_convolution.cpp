#include "fft/lanes_convolution.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

std::vector<std::size_t> followed_by(std::vector<std::size_t> radices, std::size_t last) {
    radices.push_back(last);
    return radices;
}

}  // namespace

LanesConvolution::LanesConvolution(std::vector<std::size_t> radices, std::size_t lanes, std::size_t scalar_bytes)
    : passes_(followed_by(std::move(radices), lanes), lanes, scalar_bytes),
      lanes_(lanes),
      scalar_bytes_(scalar_bytes) {}

double LanesConvolution::cycles(const runtime::DeviceFacts& facts) const {
    constexpr double cached_bytes = 64 << 10;
    double per_row = 8 + 9 * static_cast<double>(math::floor_log2(lanes_));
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
    stage.program.define("FIRST_RADIX", passes_.radices().front());
    const math::Roots roots(passes_.rows() * lanes_);
    dispatch::Table& tiles = stage.add_table("tile_twiddles");
    std::vector<std::complex<double>> vector(lanes_);
    for (std::size_t row = 0; row < passes_.rows(); ++row) {
        const std::size_t frequency = passes_.frequency_of(row);
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            vector[lane] = roots(frequency * lane);
        }
        tiles.add_split(vector);
    }
}

// The transpose turns a tile's rows into lanes. After the next pass, a tile's neighbouring rows are `rows` bins apart.
std::vector<std::uint32_t> LanesConvolution::bin_order() const {
    const std::size_t rows = passes_.rows();
    std::vector<std::uint32_t> order(rows * lanes_);
    for (std::size_t tile = 0; tile < rows; tile += lanes_) {
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            const std::size_t frequency = passes_.frequency_of(tile + lane);
            for (std::size_t row = 0; row < lanes_; ++row) {
                order[(tile + row) * lanes_ + lane] = static_cast<std::uint32_t>(frequency + row * rows);
            }
        }
    }
    return order;
}

}  // namespace clsignal::fft
