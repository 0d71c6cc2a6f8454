// Gives bytes to the DIFI reader's parts. A broken invariant is thrown as a logic_error.
#pragma once

#include <array>
#include <stdexcept>

#include "fuzz/listed_datagrams.hpp"
#include "tool/difi/frames.hpp"
#include "tool/difi/stream.hpp"
#include "tool/difi/timeline.hpp"
#include "tool/recordings/sequence.hpp"
#include "tool/recordings/sigmf_metadata.hpp"
#include "tool/text.hpp"

namespace clsignal::test {

inline void require_invariant(bool holds, const char* breach) {
    if (!holds) {
        throw std::logic_error(breach);
    }
}

/// Splits bytes into pieces that each follow a byte of length.
inline std::vector<std::string> counted_pieces(std::string_view bytes) {
    std::vector<std::string> pieces;
    while (!bytes.empty()) {
        pieces.emplace_back(bytes.substr(1, static_cast<unsigned char>(bytes[0])));
        bytes.remove_prefix(1 + pieces.back().size());
    }
    return pieces;
}

inline bool feed_difi_packet(std::string_view bytes) {
    const tool::difi::Packet packet = tool::difi::parse_packet(bytes_in(bytes));
    require_invariant(packet.payload_bits <= 8 * packet.payload.size() && packet.payload.size() <= bytes.size(),
                      "the payload exceeds the datagram");
    return packet.kind == tool::difi::Packet::Kind::data || packet.kind == tool::difi::Packet::Kind::context;
}

/// The first byte chooses the link.
inline bool feed_frame_decoder(std::string_view bytes) {
    tool::difi::FrameDecoder decoder(static_cast<tool::difi::Link>(bytes.empty() ? 0 : (bytes[0] & 7) % 5));
    bool has_packet = false;
    for (const std::string& piece : counted_pieces(bytes.substr(bytes.empty() ? 0 : 1))) {
        const std::vector frame(bytes_in(piece).begin(), bytes_in(piece).end());
        if (const std::optional<tool::difi::Datagram> datagram = decoder.decode(frame)) {
            const std::vector payload(datagram->payload.begin(), datagram->payload.end());
            has_packet =
                feed_difi_packet({reinterpret_cast<const char*>(payload.data()), payload.size()}) || has_packet;
        }
    }
    return has_packet;
}

/// The first byte chooses the options.
inline bool feed_difi_stream(std::string_view bytes) {
    const unsigned choice = bytes.empty() ? 0U : static_cast<unsigned char>(bytes[0]);
    tool::InputOptions options;
    if (choice % 16 >= 3) {
        options.difi_bits = choice % 16 + 1;
    }
    if ((choice & 16U) != 0) {
        options.rate_hz = 1e6;
        options.centre_hz = 1e9;
    }
    const auto medium = static_cast<tool::difi::Datagrams::Medium>(choice / 32 % 3);
    std::vector<std::string> notices;
    const tool::NoticeCollector collector(notices);
    const auto source = tool::difi::read_stream(
        std::make_unique<ListedDatagrams>(counted_pieces(bytes.substr(bytes.empty() ? 0 : 1)), medium), options);
    std::vector<std::byte> block(52);
    std::uint64_t bytes_read = 0;
    while (const std::size_t count = bytes_read < (1 << 14) ? source->read(block) : 0) {
        require_invariant(count % source->description.frame_bytes() == 0, "a block ends within a sample");
        bytes_read += count;
    }
    source->report();
    return !tool::sigmf_text(source->description, {3, 7, 1e6}, 1000).empty() && bytes_read > 0;
}

/// Each packet is three bytes: a step in its timestamp, a step in its count with a scale, and its length.
/// So an input has room for long runs of packets.
inline bool feed_difi_timeline(std::string_view bytes) {
    using namespace tool::difi;
    std::uint64_t samples = 0;
    std::uint64_t last_arrival = 0;
    Timeline timeline(1e6, 4, [&](const DataPacket& packet, const Continuity& continuity) {
        require_invariant(packet.arrival > last_arrival, "the packets are delivered out of order");
        require_invariant(continuity.lost_samples <= tool::Sequence::longest_gap_bytes / 4, "a gap exceeds the bound");
        last_arrival = packet.arrival;
        samples += continuity.lost_samples + packet.samples;
    });
    DataPacket packet{.time = {.unit = Timestamp::Unit::free_running_samples}};
    for (; bytes.size() >= 3; bytes.remove_prefix(3)) {
        constexpr std::array<std::int64_t, 4> scales{1, 8, 1 << 12, 1 << 24};
        const auto steps = static_cast<unsigned char>(bytes[1]);
        const std::int64_t jump = static_cast<std::int8_t>(bytes[0]) * scales.at(steps / 64U);
        packet.time.fraction += packet.samples + static_cast<std::uint64_t>(jump);
        packet.count = (packet.count + 1 + steps) % 16;
        packet.samples = 1 + (7U + static_cast<unsigned char>(bytes[2])) % 256;
        ++packet.arrival;
        timeline.push(packet);
    }
    timeline.flush();
    const TimelineCounts& counts = timeline.counts();
    const std::uint64_t accounted = counts.placed + counts.late + counts.repeated;
    require_invariant(samples == timeline.position(), "the position is not the sum of the samples");
    require_invariant(accounted <= packet.arrival && packet.arrival <= accounted + counts.wild,
                      "a packet is uncounted");
    return counts.placed > 0;
}

}  // namespace clsignal::test
