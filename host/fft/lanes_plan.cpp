#include "fft/lanes_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "fft/radices.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

// Addresses this far apart share a set of the first-level cache.
constexpr std::size_t cache_way_bytes = 4096;
// Half of the smallest first-level cache in use: the tables pass through the rest.
constexpr std::size_t block_bytes = 16 << 10;

}  // namespace

LanesPlan::LanesPlan(std::size_t size, std::size_t lanes, std::size_t largest_radix, std::size_t scalar_bytes)
    : lanes_(lanes),
      rows_(size / lanes),
      scalar_bytes_(scalar_bytes),
      pad_every_(cache_way_bytes / (2 * lanes * scalar_bytes)),
      radices_(radices_for(rows_ / lanes, largest_radix)) {
    radices_.push_back(lanes);
}

// Splitting passes leave the digits of the frequency reversed.
std::size_t LanesPlan::frequency_of(std::size_t row) const {
    std::size_t frequency = 0;
    for (auto radix = radices_.rbegin(); radix != radices_.rend(); ++radix) {
        frequency = frequency * *radix + row % *radix;
        row /= *radix;
    }
    return frequency;
}

// The cycles per row were measured with 16 vector registers, which radix 8 overflows. Devices with 64-byte vectors
// have 32, and their figures are scaled from the count of operations.
double LanesPlan::round_trip_cycles(const runtime::DeviceFacts& facts) const {
    constexpr std::array few_registers{5.0, 7.0, 13.3, 22.0};
    constexpr std::array many_registers{5.0, 7.0, 10.0, 15.0};
    constexpr double cached_bytes = 64 << 10;
    const auto& pass_cycles = facts.vector_bytes < 64 ? few_registers : many_registers;
    double per_row = 8 + 9 * static_cast<double>(math::floor_log2(lanes_));
    for (std::size_t pass = 0; pass + 1 < radices_.size(); ++pass) {
        per_row += pass_cycles.at(math::floor_log2(radices_[pass]) - 1);
    }
    const auto bytes = static_cast<double>(rows_ * lanes_ * 2 * scalar_bytes_);
    const double cache_misses = 1 + 0.08 * std::max(0.0, std::log2(bytes / cached_bytes));
    const std::size_t registers_per_vector = math::ceil_div(lanes_ * scalar_bytes_, facts.vector_bytes);
    return per_row * cache_misses * static_cast<double>(rows_ * registers_per_vector);
}

void LanesPlan::add_to(dispatch::Stage& stage) const {
    const math::Roots roots(rows_ * lanes_);
    dispatch::Table passes(scalar_bytes_ == sizeof(double));
    std::string outer_splits;
    std::string outer_merges;
    std::string inner_splits;
    std::string inner_merges;
    std::size_t block_rows = lanes_;
    std::size_t span = rows_;
    for (std::size_t pass = 0; pass + 1 < radices_.size(); ++pass) {
        const std::size_t radix = radices_[pass];
        const std::size_t stride = span / radix;
        if (pass > 0) {
            const bool inner = span * 2 * lanes_ * scalar_bytes_ <= block_bytes;
            const std::string entry = pass_entry({radix, stride, passes.complex_size()});
            (inner ? inner_splits : outer_splits).append(entry);
            (inner ? inner_merges : outer_merges).insert(0, entry);
            block_rows = std::max(block_rows, inner ? span : 0);
        }
        for (std::size_t k = 0; k < stride; ++k) {
            for (std::size_t leg = 1; leg < radix; ++leg) {
                passes.add(roots(k * leg * (rows_ / span) * lanes_));
            }
        }
        span = stride;
    }

    dispatch::Table tiles(scalar_bytes_ == sizeof(double));
    std::vector<std::complex<double>> vector(lanes_);
    for (std::size_t row = 0; row < rows_; ++row) {
        const std::size_t frequency = frequency_of(row);
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            vector[lane] = roots(frequency * lane);
        }
        tiles.add_split(vector);
    }

    stage.program.define("ROWS", rows_)
        .define("BLOCK_ROWS", block_rows)
        .define("PAD_EVERY", pad_every_)
        .define("FIRST_RADIX", radices_.front())
        .define("OUTER_SPLITS(PASS)", outer_splits)
        .define("OUTER_MERGES(PASS)", outer_merges)
        .define("INNER_SPLITS(PASS)", inner_splits)
        .define("INNER_MERGES(PASS)", inner_merges);
    stage.tables.push_back(std::move(passes));
    stage.tables.push_back(std::move(tiles));
}

// The transpose has turned a tile's rows into lanes, and the pass after it steps the frequency by `rows_` per row.
std::vector<std::uint32_t> LanesPlan::bin_order() const {
    std::vector<std::uint32_t> order(rows_ * lanes_);
    for (std::size_t tile = 0; tile < rows_; tile += lanes_) {
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            const std::size_t frequency = frequency_of(tile + lane);
            for (std::size_t row = 0; row < lanes_; ++row) {
                order[(tile + row) * lanes_ + lane] = static_cast<std::uint32_t>(frequency + row * rows_);
            }
        }
    }
    return order;
}

}  // namespace clsignal::fft
