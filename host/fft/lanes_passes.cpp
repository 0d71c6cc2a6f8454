#include "fft/lanes_passes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <utility>

#include "fft/radices.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

// Addresses this far apart share a set of the first-level cache.
constexpr std::size_t cache_way_bytes = 4096;
// Half of the smallest first-level cache in common use. The twiddle tables need the other half.
constexpr std::size_t block_bytes = 16 << 10;

}  // namespace

// The costs of the powers of two were measured with 16 vector registers, which radices above 6 overflow.
// The other costs are scaled from operation counts, as is the gain from 32 registers on devices with 64-byte vectors.
double pass_cycles(std::size_t radix, const runtime::DeviceFacts& facts) {
    constexpr std::array<double, largest_radix + 1> cycles{0,   0,   2.5,  3.1, 3.5, 4.4,  5.2, 6.6, 6.65,
                                                           7.8, 7.8, 10.5, 8.6, 12,  10.2, 11,  11};
    return cycles.at(radix) / (radix > 6 && facts.vector_bytes == 64 ? 1.35 : 1);
}

std::vector<std::size_t> quickest_passes(std::size_t rows, std::size_t favourite, const runtime::DeviceFacts& facts) {
    return cheapest_radices(rows,
                            [&](std::size_t radix) { return radix == favourite ? 1 : pass_cycles(radix, facts); });
}

double column_cycles(const std::vector<std::size_t>& radices, const runtime::DeviceFacts& facts) {
    double cycles = -0.3 * pass_cycles(radices.back(), facts);
    for (const std::size_t radix : radices) {
        cycles += pass_cycles(radix, facts);
    }
    return cycles;
}

// The last pass also stores the output, so it avoids large radices.
std::vector<std::size_t> quickest_column(std::size_t rows, std::size_t favourite, const runtime::DeviceFacts& facts) {
    if (favourite != 0 && favourite <= 8 && rows % favourite == 0) {
        std::vector<std::size_t> radices = quickest_passes(rows / favourite, favourite, facts);
        radices.push_back(favourite);
        return radices;
    }
    std::vector<std::size_t> best{1};
    for (std::size_t last = 2; last <= largest_prime_radix; ++last) {
        if (rows % last == 0 && last != 12) {
            std::vector<std::size_t> radices = quickest_passes(rows / last, favourite, facts);
            radices.push_back(last);
            if (best.back() == 1 || column_cycles(radices, facts) < column_cycles(best, facts)) {
                best = radices;
            }
        }
    }
    return best;
}

LanesPasses::LanesPasses(std::vector<std::size_t> radices, std::size_t lanes, std::size_t scalar_bytes)
    : radices_(std::move(radices)), row_bytes_(2 * lanes * scalar_bytes) {
    // The padding interval must equal a pass's stride, or divide a stride that is a power of two.
    const std::size_t way_rows = cache_way_bytes / row_bytes_;
    for (auto radix = radices_.rbegin(); radix != radices_.rend(); ++radix) {
        rows_ *= *radix;
        if (pad_every_ == 0 && rows_ >= way_rows) {
            pad_every_ = std::has_single_bit(rows_) ? way_rows : rows_;
        }
    }
    pad_every_ = pad_every_ == 0 ? way_rows : pad_every_;
}

// The last radix is that of a tile, which meets the response in registers.
LanesPasses LanesPasses::for_convolution(std::size_t rows, std::size_t radix, std::size_t lanes,
                                         std::size_t scalar_bytes) {
    constexpr std::size_t tile_rows = 8;
    std::vector<std::size_t> radices = radices_for(rows / tile_rows, radix);
    radices.push_back(tile_rows);
    return {std::move(radices), lanes, scalar_bytes};
}

// Decimation in frequency leaves the bins in digit-reversed order.
std::size_t LanesPasses::frequency_of(std::size_t row) const {
    std::size_t frequency = 0;
    for (auto radix = radices_.rbegin(); radix != radices_.rend(); ++radix) {
        frequency = frequency * *radix + row % *radix;
        row /= *radix;
    }
    return frequency;
}

void LanesPasses::add_to(dispatch::Stage& stage, std::size_t first_listed) const {
    const math::Roots roots(rows_);
    dispatch::Table& twiddles = stage.add_table("pass_twiddles");
    std::string outer_splits;
    std::string outer_merges;
    std::string inner_splits;
    std::string inner_merges;
    std::size_t block_rows = radices_.back();
    std::size_t span = rows_;
    for (std::size_t pass = 0; pass + 1 < radices_.size(); ++pass) {
        const std::size_t radix = radices_[pass];
        const std::size_t stride = span / radix;
        if (pass >= first_listed) {
            const bool inner = span * row_bytes_ <= block_bytes;
            const std::string entry = pass_entry({radix, stride, twiddles.complex_size()});
            (inner ? inner_splits : outer_splits).append(entry);
            (inner ? inner_merges : outer_merges).insert(0, entry);
            block_rows = std::max(block_rows, inner ? span : 0);
        }
        for (std::size_t k = 0; k < stride; ++k) {
            for (std::size_t leg = 1; leg < radix; ++leg) {
                twiddles.add(roots(k * leg * (rows_ / span)));
            }
        }
        span = stride;
    }
    stage.program.define("ROWS", rows_)
        .define("RADICES", radix_bits(radices_))
        .define("BLOCK_ROWS", block_rows)
        .define("PAD_EVERY", pad_every_)
        .define("OUTER_SPLITS(PASS)", outer_splits)
        .define("OUTER_MERGES(PASS)", outer_merges)
        .define("INNER_SPLITS(PASS)", inner_splits)
        .define("INNER_MERGES(PASS)", inner_merges);
}

void LanesPasses::add_column_to(dispatch::Stage& stage) const {
    add_to(stage, 0);
    stage.program.define("LAST_RADIX", radices_.back());
    std::vector<std::size_t> places(rows_ / radices_.back());
    for (std::size_t row = 0; row < rows_; row += radices_.back()) {
        places[frequency_of(row)] = slot(row);
    }
    stage.add_table("places").add_indices(places);
}

void LanesPasses::add_convolution_to(dispatch::Stage& stage) const {
    add_to(stage, 1);
    stage.program.define("FIRST_RADIX", radices_.front())
        .define("TILE_ROWS", radices_.back())
        .define("PASSES", radices_.size() - 1);
}

double LanesPasses::convolution_cycles(const runtime::DeviceFacts& facts) const {
    constexpr double cached_bytes = 64 << 10;
    const double doublings = std::log2(static_cast<double>(rows_ * row_bytes_) / cached_bytes);
    const double cache_misses = 1 + 0.2 * std::max(0.0, doublings);
    return (10 + 2 * column_cycles(radices_, facts)) * cache_misses * static_cast<double>(rows_);
}

}  // namespace clsignal::fft
