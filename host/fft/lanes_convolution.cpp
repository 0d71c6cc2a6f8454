#include "fft/lanes_convolution.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fft/lanes_tiles.hpp"
#include "math/integers.hpp"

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
    add_tiles(stage, passes_, lanes_, scalar_bytes_);
    stage.program.define("FIRST_RADIX", passes_.radices().front()).define("PASSES", passes_.radices().size() - 1);
}

std::vector<std::uint32_t> LanesConvolution::bin_order() const {
    return tile_bin_order(passes_, lanes_, scalar_bytes_);
}

}  // namespace clsignal::fft
