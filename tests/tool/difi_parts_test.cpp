// DIFI's packet parser, unpacker and frame decoder.
#include <hwy/targets.h>

#include "fuzz/listed_datagrams.hpp"
#include "support/testing.hpp"
#include "tool/difi/frames.hpp"
#include "tool/difi/packet.hpp"
#include "tool/difi/unpack.hpp"
#include "tool/difi_packets.hpp"

namespace clsignal::test::packets {
namespace {

namespace difi = tool::difi;
using PacketKind = difi::Packet::Kind;

std::string text_in(difi::Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

std::string patched(std::string packet, std::size_t offset, const std::string& bytes) {
    return packet.replace(offset, bytes.size(), bytes);
}

TEST_CASE("difi: every depth and length unpacks exactly, on every instruction set" * tag::asan) {
    const std::int64_t supported = hwy::SupportedTargets();
    for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSSE3, HWY_NEON, HWY_EMU128 | HWY_SCALAR}) {
        if ((target & supported) == 0) {
            continue;
        }
        hwy::SetSupportedTargetsForTest(target);
        for (unsigned bits = 4; bits <= 16; ++bits) {
            const Sender sender{.bits = bits};
            for (std::size_t samples = 0; samples <= 70; ++samples) {
                const std::string text = sender.packed(5, samples);
                const std::vector packed(bytes_in(text).begin(), bytes_in(text).end());
                const std::string expected = sender.unpacked(5, samples) + "canary";
                std::string actual = std::string(expected.size() - 6, '?') + "canary";
                difi::unpack(packed, bits, samples, reinterpret_cast<std::byte*>(actual.data()));
                CHECK_MESSAGE(actual == expected, "target ", target, ", ", bits, " bits, ", samples, " samples");
            }
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("difi: the fields of data and context packets" * tag::asan) {
    const Sender sender{.bits = 5, .samples = 7, .id = 0xC0FFEE01};
    const std::string datagram = sender.data(19);
    const difi::Packet data = difi::parse_packet(bytes_in(datagram));
    CHECK(data.kind == PacketKind::data);
    CHECK(data.stream_id == 0xC0FFEE01);
    CHECK(data.count == 3);
    CHECK(data.time == difi::Timestamp{1'700'000'000, 133'000'000});
    CHECK(data.payload_bits == 70);
    CHECK(text_in(data.payload) == datagram.substr(28));
    CHECK(difi::parse_packet(bytes_in(patched(datagram, 0, "\x1C"))).payload.size() == 8);

    const std::string context = sender.context(1'950'000'000);
    const auto context_of = [](const std::string& packet) { return difi::parse_packet(bytes_in(packet)).context; };
    CHECK(context_of(context).bits == 5);
    CHECK(context_of(context).rate_hz == 1e6);
    CHECK(context_of(context).centre_hz == 1.95e9);
    CHECK(context_of(patched(context, 52, big(0xFFFFFFFFFFE80000, 8))).centre_hz == -1.5);
    CHECK_FALSE(context_of(patched(context, 76, big(0, 8))).rate_hz);
    // 3 bits, 17 bits, real, polar, unsigned, and 12 bits in fields of 16.
    for (const std::uint32_t format : {0xA0000082, 0xA0000410, 0x800001C7, 0xC00001C7, 0xB00001C7, 0xA00003CB}) {
        CHECK_FALSE(context_of(patched(context, 100, big(format, 4))).bits);
    }
}

TEST_CASE("difi: packets that hold no samples are told apart" * tag::asan) {
    const std::string data = Sender{}.data(0);
    const auto kind_of = [](const std::string& packet) { return difi::parse_packet(bytes_in(packet)).kind; };
    for (std::size_t length = 0; length < data.size(); ++length) {
        CHECK(kind_of(data.substr(0, length)) == PacketKind::truncated);
    }
    CHECK(kind_of(data + "x") == PacketKind::oversize);
    CHECK(kind_of(patched(data, 2, big(0, 2))) == PacketKind::oversize);
    CHECK(kind_of(patched(data, 9, "OUI")) == PacketKind::foreign);
    CHECK(kind_of(patched(data, 0, "\x08")) == PacketKind::foreign);
    CHECK(kind_of(patched(Sender{}.context(), 2, big(11, 2)).substr(0, 44)) == PacketKind::truncated);
    const std::string version = patched(patched(data, 2, big(11, 2)), 12, big(0x10004, 4)).substr(0, 44);
    CHECK(kind_of(patched(version, 0, big(0x49, 1))) == PacketKind::ancillary);
    CHECK(kind_of(patched(version, 0, big(0x59, 1))) == PacketKind::ancillary);
}

List payloads_in(difi::FrameDecoder& decoder, const List& frames) {
    List payloads;
    for (const std::string& frame : frames) {
        if (const std::optional<difi::Datagram> datagram = decoder.decode(bytes_in(frame))) {
            CHECK(datagram->port == 4991);
            payloads.push_back(text_in(datagram->payload));
        }
    }
    return payloads;
}

TEST_CASE("difi: a frame's datagram is found behind tags, options and extensions" * tag::asan) {
    const std::string addresses(12, '\2');
    const std::string with_option = patched(ipv4("opts" + udp("b")), 0, big(0x46, 1));
    const std::string hop_by_hop = big(0x1101, 2) + std::string(14, '\0');
    difi::FrameDecoder decoder(difi::Link::ethernet);
    const List frames{ethernet(ipv4(udp("a"))) + "padding",
                      addresses + big(0x88A80001, 4) + big(0x81000002, 4) + big(0x0800, 2) + with_option,
                      addresses + big(0x86DD, 2) + ipv6(hop_by_hop + udp("c"), 0),
                      ethernet(ipv4(udp("d and more"))).substr(0, 43),
                      addresses + big(0x0806, 2) + ipv4(udp("ARP")),
                      ethernet(patched(ipv4(udp("TCP")), 9, "\6")),
                      addresses + big(0x86DD, 2) + ipv6(udp("TCP"), 6),
                      ""};
    CHECK(payloads_in(decoder, frames) == List{"a", "b", "c", "d"});
    CHECK(decoder.counts().not_udp == 4);
}

TEST_CASE("difi: IP fragments are reassembled in any order, and a missing one is counted" * tag::asan) {
    const std::string payload = Sender{.samples = 1200}.data(0);
    const std::string segment = udp(payload);
    const auto v4 = [&](std::uint64_t id, std::size_t part) {
        return ipv4(segment.substr(1480 * part, 1480), id, 185 * part + (part < 2 ? 0x2000 : 0));
    };
    const auto v6 = [&](std::uint64_t id, std::size_t part) {
        const std::string header = big(0x1100, 2) + big(1480 * part + (part < 2 ? 1 : 0), 2) + big(id, 4);
        return ipv6(header + segment.substr(1480 * part, 1480), 44);
    };
    difi::FrameDecoder decoder(difi::Link::raw_ip);
    const List frames{v4(1, 2), v4(2, 0), v4(1, 0), v6(1, 1), v4(1, 0),
                      v4(2, 2), v4(1, 1), v6(1, 2), v6(1, 0), v4(2, 1).substr(0, 99)};
    CHECK(payloads_in(decoder, frames) == List{payload, payload});
    CHECK(decoder.counts().incomplete == 1);
    // The fragments that were left over must not join a later datagram with the same identification.
    CHECK(payloads_in(decoder, joined<std::string>({List(20'000), {v4(2, 1)}})).empty());
}

}  // namespace
}  // namespace clsignal::test::packets
