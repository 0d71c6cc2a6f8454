#include "tool/difi/frames.hpp"

#include <algorithm>

namespace tool::difi {
namespace {

constexpr std::uint8_t udp_protocol = 17;

std::uint16_t half_word_at(Bytes bytes, std::size_t offset) { return big_endian_at<std::uint16_t>(bytes, offset); }
std::uint8_t byte_at(Bytes bytes, std::size_t offset) { return big_endian_at<std::uint8_t>(bytes, offset); }

Bytes at_most(Bytes bytes, std::size_t count) { return bytes.first(std::min(count, bytes.size())); }

// Skips a link header that has an EtherType, and any VLAN tags. Returns no bytes unless IP follows.
Bytes after_ether_type(Bytes frame, std::size_t type_offset, std::size_t header_bytes) {
    constexpr std::size_t tag_bytes = 4;
    while (frame.size() >= header_bytes) {
        const std::uint16_t type = half_word_at(frame, type_offset);
        if (type == 0x0800 || type == 0x86DD) {
            return frame.subspan(header_bytes);
        }
        if (type != 0x8100 && type != 0x88A8 && type != 0x9100) {
            break;
        }
        type_offset = header_bytes + 2;
        header_bytes += tag_bytes;
    }
    return {};
}

Bytes ip_packet_in(Bytes frame, Link link) {
    switch (link) {
        case Link::ethernet:
            return after_ether_type(frame, 12, 14);
        case Link::linux_cooked:
            return after_ether_type(frame, 14, 16);
        case Link::linux_cooked_v2:
            return after_ether_type(frame, 0, 20);
        case Link::loopback:
            // The address family's number differs between systems, so the packet's own version decides.
            return frame.subspan(std::min<std::size_t>(4, frame.size()));
        default:
            return frame;
    }
}

std::array<std::byte, 36> fragment_key(Bytes identification, Bytes addresses) {
    std::array<std::byte, 36> key{};
    std::ranges::copy(identification, key.begin());
    std::ranges::copy(addresses, key.begin() + 4);
    return key;
}

}  // namespace

std::optional<Datagram> FrameDecoder::decode(Bytes frame) {
    ++frames_;
    const Bytes packet = ip_packet_in(frame, link_);
    const unsigned version = packet.empty() ? 0U : byte_at(packet, 0) / 16U;
    if (version == 4) {
        return decode_ipv4(packet);
    }
    return version == 6 ? decode_ipv6(packet) : skip_frame();
}

std::nullopt_t FrameDecoder::skip_frame() {
    ++counts_.not_udp;
    return std::nullopt;
}

std::optional<Datagram> FrameDecoder::decode_ipv4(Bytes packet) {
    const std::size_t header_bytes = 4 * (byte_at(packet, 0) % 16U);
    if (header_bytes < 20 || packet.size() < header_bytes || byte_at(packet, 9) != udp_protocol ||
        half_word_at(packet, 2) < header_bytes) {
        return skip_frame();
    }
    const std::size_t stated_bytes = half_word_at(packet, 2) - header_bytes;
    const Bytes contents = at_most(packet.subspan(header_bytes), stated_bytes);
    const std::size_t offset = 8 * (half_word_at(packet, 6) & 0x1FFFU);
    const bool is_last = (half_word_at(packet, 6) & 0x2000U) == 0;
    if (offset == 0 && is_last) {
        return decode_udp(contents);
    }
    const FragmentKey key = fragment_key(packet.subspan(4, 2), packet.subspan(12, 8));
    return reassemble({key, offset, stated_bytes, is_last, contents});
}

std::optional<Datagram> FrameDecoder::decode_ipv6(Bytes packet) {
    enum Extension : std::uint8_t { hop_by_hop = 0, routing = 43, fragment = 44, destination_options = 60 };
    constexpr std::size_t header_bytes = 40;
    constexpr std::size_t extension_unit = 8;
    if (packet.size() < header_bytes) {
        return skip_frame();
    }
    const std::size_t end = header_bytes + half_word_at(packet, 4);
    packet = at_most(packet, end);
    std::uint8_t protocol = byte_at(packet, 6);
    // A UDP header is as long as the shortest extension.
    for (std::size_t at = header_bytes; at + extension_unit <= packet.size();) {
        if (protocol == udp_protocol) {
            return decode_udp(packet.subspan(at));
        }
        if (protocol == fragment && byte_at(packet, at) == udp_protocol) {
            const std::size_t place = half_word_at(packet, at + 2);
            const FragmentKey key = fragment_key(packet.subspan(at + 4, 4), packet.subspan(8, 32));
            const std::size_t start = at + extension_unit;
            return reassemble({key, place & 0xFFF8U, end - start, place % 2 == 0, packet.subspan(start)});
        }
        if (protocol != hop_by_hop && protocol != routing && protocol != destination_options) {
            break;
        }
        protocol = byte_at(packet, at);
        at += extension_unit * (1U + byte_at(packet, at + 1));
    }
    return skip_frame();
}

std::optional<Datagram> FrameDecoder::decode_udp(Bytes segment) {
    constexpr std::size_t header_bytes = 8;
    if (segment.size() < header_bytes || half_word_at(segment, 4) < header_bytes) {
        return skip_frame();
    }
    return Datagram{at_most(segment, half_word_at(segment, 4)).subspan(header_bytes), half_word_at(segment, 2)};
}

// A fragment that was cut, or that overlaps an earlier one, is left out.
std::optional<Datagram> FrameDecoder::reassemble(const Fragment& fragment) {
    constexpr std::size_t most_assemblies = 64;
    constexpr std::size_t most_fragments = 256;
    // IPv4 reuses an identification after 65,536 datagrams, and an old fragment must be gone by then.
    constexpr std::uint64_t longest_wait_frames = 1 << 14;
    while (!assemblies_.empty() &&
           (assemblies_.size() > most_assemblies || frames_ - assemblies_.front().first_frame > longest_wait_frames)) {
        assemblies_.pop_front();
        ++counts_.incomplete;
    }
    auto assembly = std::ranges::find(assemblies_, fragment.key, &Assembly::key);
    if (assembly == assemblies_.end()) {
        assembly = assemblies_.insert(assembly, Assembly{fragment.key, frames_});
    }
    const std::size_t end = fragment.offset + fragment.bytes.size();
    const bool overlaps = std::ranges::any_of(
        assembly->ranges, [&](const auto& range) { return range.first < end && fragment.offset < range.second; });
    if (overlaps || fragment.bytes.size() < fragment.stated_bytes || assembly->ranges.size() == most_fragments) {
        return std::nullopt;
    }
    assembly->bytes.resize(std::max(end, assembly->bytes.size()));
    std::ranges::copy(fragment.bytes, std::span(assembly->bytes).subspan(fragment.offset).begin());
    assembly->ranges.emplace_back(fragment.offset, end);
    assembly->received_bytes += fragment.bytes.size();
    if (fragment.is_last) {
        assembly->total_bytes = end;
    }
    if (assembly->received_bytes != assembly->total_bytes || assembly->bytes.size() != assembly->total_bytes) {
        return std::nullopt;
    }
    reassembled_ = std::move(assembly->bytes);
    assemblies_.erase(assembly);
    return decode_udp(reassembled_);
}

}  // namespace tool::difi
