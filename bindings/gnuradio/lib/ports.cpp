#include "ports.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace gr::clsignal {
namespace {

// The frames that are copied for one port before the next port has its turn. Their cache lines are then still loaded.
constexpr std::size_t tile_frames = 128;

// `Bytes` is a constant for the usual sizes of item, so that each copy compiles to one move.
template <class Bytes>
void copy_each(const std::byte* from, std::size_t from_step, std::size_t count, Bytes item_bytes, std::byte* to,
               std::size_t to_step) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(to + i * to_step, from + i * from_step, item_bytes);
    }
}

void copy_items(const std::byte* from, std::size_t from_step, std::size_t count, std::size_t item_bytes, std::byte* to,
                std::size_t to_step) {
    if (from_step == item_bytes && to_step == item_bytes) {
        std::memcpy(to, from, count * item_bytes);
    } else if (item_bytes == 8) {
        copy_each(from, from_step, count, std::integral_constant<std::size_t, 8>(), to, to_step);
    } else if (item_bytes == 4) {
        copy_each(from, from_step, count, std::integral_constant<std::size_t, 4>(), to, to_step);
    } else {
        copy_each(from, from_step, count, item_bytes, to, to_step);
    }
}

}  // namespace

void interleave(std::span<const void* const> ports, std::size_t first, std::size_t count, std::size_t item_bytes,
                std::byte* frames) {
    const std::size_t frame_bytes = ports.size() * item_bytes;
    for (std::size_t done = 0; done < count; done += tile_frames) {
        for (std::size_t port = 0; port < ports.size(); ++port) {
            const std::byte* items = static_cast<const std::byte*>(ports[port]) + (first + done) * item_bytes;
            copy_items(items, item_bytes, std::min(tile_frames, count - done), item_bytes,
                       frames + done * frame_bytes + port * item_bytes, frame_bytes);
        }
    }
}

void deinterleave(const shared_frames& frames, std::span<const std::size_t> map, std::span<void* const> ports,
                  std::size_t first) {
    const auto [data, count, shares, item_bytes] = frames;
    const std::size_t frame_bytes = shares * item_bytes;
    for (std::size_t done = 0; done < count; done += tile_frames) {
        for (std::size_t port = 0; port < ports.size(); ++port) {
            std::byte* items = static_cast<std::byte*>(ports[port]) + (first + done) * item_bytes;
            copy_items(data + done * frame_bytes + map[port] * item_bytes, frame_bytes,
                       std::min(tile_frames, count - done), item_bytes, items, item_bytes);
        }
    }
}

void narrow_to_shorts(const std::byte* floats, std::size_t count, std::byte* shorts) {
    const auto* from = reinterpret_cast<const float*>(floats);
    auto* to = reinterpret_cast<std::int16_t*>(shorts);
    for (std::size_t i = 0; i < count; ++i) {
        to[i] = static_cast<std::int16_t>(std::clamp(std::isnan(from[i]) ? 0 : from[i], -32768.0F, 32767.0F));
    }
}

}  // namespace gr::clsignal
