// Unpacks packets and zeros straight into the caller's block, and keeps what does not fit for the next block.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "tool/difi/timeline.hpp"
#include "tool/difi/unpack.hpp"

namespace tool::difi {

class BlockFiller {
public:
    /// Starts the block with what the last block had no room for.
    void start(std::span<std::byte> block) {
        room_ = block;
        while (!room_.empty() && !surplus_.empty()) {
            Surplus& first = surplus_.front();
            first.zero_bytes -= write_zeros(first.zero_bytes);
            const std::size_t bytes = std::min(first.samples.size() - first.bytes_taken, room_.size());
            std::ranges::copy(std::span(first.samples).subspan(first.bytes_taken, bytes), room_.begin());
            room_ = room_.subspan(bytes);
            first.bytes_taken += bytes;
            if (first.bytes_taken == first.samples.size()) {
                surplus_.pop_front();
            }
        }
    }

    void add(std::uint64_t zeros, const DataPacket& packet, unsigned bits) {
        const std::size_t bytes = packet.samples * unpacked_sample_bytes(bits);
        const std::uint64_t zero_bytes = zeros * unpacked_sample_bytes(bits);
        if (surplus_.empty() && zero_bytes + bytes <= room_.size()) {
            write_zeros(zero_bytes);
            unpack(packet.payload, bits, packet.samples, room_.data());
            room_ = room_.subspan(bytes);
            return;
        }
        surplus_.push_back({zero_bytes, std::vector<std::byte>(bytes)});
        unpack(packet.payload, bits, packet.samples, surplus_.back().samples.data());
        start(room_);
    }

    /// The bytes of the block that are not filled yet.
    [[nodiscard]] std::size_t room() const { return room_.size(); }

private:
    struct Surplus {
        std::uint64_t zero_bytes;
        std::vector<std::byte> samples;
        std::size_t bytes_taken = 0;
    };

    std::size_t write_zeros(std::uint64_t most_bytes) {
        const std::size_t bytes = std::min<std::uint64_t>(most_bytes, room_.size());
        std::ranges::fill(room_.first(bytes), std::byte{0});
        room_ = room_.subspan(bytes);
        return bytes;
    }

    std::span<std::byte> room_;
    std::deque<Surplus> surplus_;
};

}  // namespace tool::difi
