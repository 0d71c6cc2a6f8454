// Detects lost, late and repeated datagrams from their sequence numbers.
#pragma once

#include <cstdint>
#include <optional>

namespace tool {

class Sequence {
public:
    /// The sender counts as restarted if a number goes back by more than `latest`, or if a gap exceeds either limit.
    static constexpr std::uint64_t latest = 1024;
    static constexpr std::uint64_t longest_gap = 1 << 16;
    static constexpr std::uint64_t longest_gap_bytes = 64 << 20;

    /// Returns the bytes of silence to insert before the datagram, or nothing if the datagram must be dropped.
    /// Each lost datagram is assumed to be as long as the last one received.
    std::optional<std::uint64_t> silence_before(std::uint64_t number, std::uint64_t payload_bytes) {
        const std::uint64_t gap = number - expected_.value_or(number);
        if (gap != 0 && 0 - gap <= latest) {
            ++dropped;
            return std::nullopt;
        }
        const bool wild = gap > longest_gap || gap * usual_bytes_ > longest_gap_bytes;
        restarts += wild ? 1 : 0;
        lost += wild ? 0 : gap;
        const std::uint64_t silence = wild ? 0 : gap * usual_bytes_;
        expected_ = number + 1;
        usual_bytes_ = payload_bytes > 0 ? payload_bytes : usual_bytes_;
        return silence;
    }

    std::uint64_t lost = 0;
    std::uint64_t dropped = 0;  ///< Late or repeated.
    std::uint64_t restarts = 0;

private:
    std::optional<std::uint64_t> expected_;
    std::uint64_t usual_bytes_ = 0;
};

}  // namespace tool
