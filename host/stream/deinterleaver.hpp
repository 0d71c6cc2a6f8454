// The host's side of cl/common/lanes_deinterleave.cl, which copies interleaved channels into a row for each channel.
#pragma once

#include <algorithm>
#include <cstddef>

#include "common/sample_format.hpp"
#include "math/integers.hpp"
#include "runtime/source.hpp"

namespace clsignal::stream {

struct Deinterleaver {
    /// The channels in one tile of the kernel.
    static constexpr std::size_t tile_channels = 8;

    SampleType type;
    std::size_t block;  ///< The channels that are copied at a time. block_for() gives a value that the kernel takes.
    std::size_t times;  ///< The most samples in a row.

    /// `wanted` is a multiple of `tile_channels`.
    static std::size_t block_for(std::size_t channels, std::size_t wanted = tile_channels) {
        return channels < tile_channels ? channels : std::min(wanted, channels / tile_channels * tile_channels);
    }

    /// The samples from one row to the next. An odd number of cache lines keeps the rows in different sets of the
    /// cache.
    [[nodiscard]] std::size_t pitch() const {
        const std::size_t line_samples = 64 / format_of(type).bytes();
        return times == 0 ? 0 : (math::ceil_div(times, line_samples) | 1U) * line_samples;
    }

    [[nodiscard]] std::size_t bytes() const { return block * pitch() * format_of(type).bytes(); }

    void add_defines(runtime::Program& program) const {
        program.define("WORD", format_of(type).bytes() == 2 ? "ushort" : "uint")
            .define("BLOCK", block)
            .define("STAGE_PITCH", pitch());
    }
};

}  // namespace clsignal::stream
