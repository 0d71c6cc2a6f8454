// Finds the UDP datagrams in captured frames, over IPv4 and IPv6, and reassembles fragments.
// Checksums are not checked, since a capture on the sending host holds frames from before they were computed.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "tool/difi/datagrams.hpp"

namespace tool::difi {

enum class Link { ethernet, linux_cooked, linux_cooked_v2, loopback, raw_ip };

struct FrameCounts {
    std::uint64_t not_udp = 0;     ///< Frames of other protocols, and frames whose headers are damaged.
    std::uint64_t incomplete = 0;  ///< Datagrams that lack a fragment.
};

class FrameDecoder {
public:
    explicit FrameDecoder(Link link) : link_(link) {}

    /// Safe on malformed input.
    /// Returns the datagram that the frame holds or completes, which is short if the frame was cut.
    /// The payload is valid until the next call, and for as long as `frame` is.
    std::optional<Datagram> decode(Bytes frame);

    /// Datagrams that still lack a fragment count as incomplete.
    [[nodiscard]] FrameCounts counts() const { return {counts_.not_udp, counts_.incomplete + assemblies_.size()}; }

private:
    // The two addresses and the identification, which a datagram's fragments share.
    using FragmentKey = std::array<std::byte, 36>;

    struct Fragment {
        FragmentKey key;
        std::size_t offset;
        std::size_t stated_bytes;
        bool is_last;
        Bytes bytes;
    };
    struct Assembly {
        FragmentKey key;
        std::uint64_t first_frame;
        std::vector<std::byte> bytes{};
        std::vector<std::pair<std::size_t, std::size_t>> ranges{};
        std::size_t received_bytes = 0;
        std::optional<std::size_t> total_bytes{};
    };

    std::optional<Datagram> decode_ipv4(Bytes packet);
    std::optional<Datagram> decode_ipv6(Bytes packet);
    std::optional<Datagram> decode_udp(Bytes segment);
    std::optional<Datagram> reassemble(const Fragment& fragment);
    std::nullopt_t skip_frame();

    Link link_;
    std::uint64_t frames_ = 0;
    std::deque<Assembly> assemblies_;
    std::vector<std::byte> reassembled_;
    FrameCounts counts_;
};

}  // namespace tool::difi
