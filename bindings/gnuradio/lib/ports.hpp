// Copies between a block's ports and the interleaved frames of its stream.
#pragma once

#include <cstddef>
#include <span>

namespace gr::clsignal {

/// Interleaves `count` items of each port, from item `first` on.
void interleave(std::span<const void* const> ports, std::size_t first, std::size_t count, std::size_t item_bytes,
                std::byte* frames);

/// Frames that each hold `shares` items, one for each output port.
struct shared_frames {
    const std::byte* data;
    std::size_t count;
    std::size_t shares;
    std::size_t item_bytes;
};

/// Writes item `map[p]` of each frame to port p, from that port's item `first` on.
void deinterleave(const shared_frames& frames, std::span<const std::size_t> map, std::span<void* const> ports,
                  std::size_t first);

/// Converts floats to 16-bit integers. Values are rounded towards zero, and saturate. NaN becomes 0.
void narrow_to_shorts(const std::byte* floats, std::size_t count, std::byte* shorts);

}  // namespace gr::clsignal
