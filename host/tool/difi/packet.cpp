#include "tool/difi/packet.hpp"

#include <algorithm>

namespace tool::difi {
namespace {

constexpr std::size_t word_bytes = 4;
constexpr std::size_t prologue_bytes = 28;
constexpr std::size_t context_bytes = 108;
constexpr std::uint32_t difi_oui = 0x6A621E;
constexpr double picoseconds_per_second = 1e12;

enum PacketType : std::uint32_t { data_type = 1, context_type = 4, last_command_type = 7 };

std::uint32_t bit_field(std::uint32_t word, unsigned highest, unsigned lowest) {
    return word >> lowest & ((2U << (highest - lowest)) - 1);
}

// A frequency is a signed number of Hz, with 20 bits after the radix point.
double hz_at(Bytes packet, std::size_t offset) {
    return static_cast<double>(static_cast<std::int64_t>(big_endian_at<std::uint64_t>(packet, offset))) / (1 << 20);
}

// The depth, if the payload format is signed fixed-point I and Q with no gaps. Fields left at zero are tolerated.
std::optional<unsigned> depth_in(std::uint32_t format) {
    const unsigned bits = bit_field(format, 5, 0) + 1;
    const unsigned packed_bits = bit_field(format, 11, 6) + 1;
    const bool is_cartesian = bit_field(format, 30, 29) == 1 || bit_field(format, 31, 29) == 0;
    const bool is_signed_fixed_point = bit_field(format, 28, 24) == 0;
    const bool has_no_gaps = packed_bits == bits || packed_bits == 1;
    if (is_cartesian && is_signed_fixed_point && has_no_gaps && bits >= fewest_bits && bits <= most_bits) {
        return bits;
    }
    return std::nullopt;
}

Context context_in(Bytes packet) {
    const double rate_hz = hz_at(packet, 76);
    return {.rate_hz = rate_hz > 0 ? std::optional(rate_hz) : std::nullopt,
            .bits = depth_in(big_endian_at<std::uint32_t>(packet, 100)),
            .centre_hz = hz_at(packet, 52)};
}

}  // namespace

double samples_between(const Timestamp& from, const Timestamp& to, double rate_hz) {
    const double seconds = static_cast<double>(to.seconds) - static_cast<double>(from.seconds);
    if (from.unit != to.unit) {
        const auto fraction_in_samples = [rate_hz](const Timestamp& time) {
            return samples_between({time.seconds, 0, time.epoch, time.unit}, time, rate_hz);
        };
        return seconds * rate_hz + fraction_in_samples(to) - fraction_in_samples(from);
    }
    const auto fraction = static_cast<double>(static_cast<std::int64_t>(to.fraction - from.fraction));
    switch (to.unit) {
        case Timestamp::Unit::samples:
            return seconds * rate_hz + fraction;
        case Timestamp::Unit::free_running_samples:
            return fraction;
        default:
            return (seconds * picoseconds_per_second + fraction) * (rate_hz / picoseconds_per_second);
    }
}

std::optional<UtcTime> utc_time_of(const Timestamp& time, double rate_hz) {
    // GPS time starts on 6 January 1980, and has been 18 s ahead of UTC since the start of 2017.
    constexpr std::int64_t gps_to_posix_seconds = 315'964'800 - 18;
    constexpr std::int64_t start_of_2017 = 1'483'228'800;
    const bool is_gps = time.epoch == Timestamp::Epoch::gps;
    const std::int64_t seconds = time.seconds + (is_gps ? gps_to_posix_seconds : 0);
    const double units_per_second = time.unit == Timestamp::Unit::samples ? rate_hz : picoseconds_per_second;
    const double fraction = static_cast<double>(time.fraction) / units_per_second;
    if (time.epoch == Timestamp::Epoch::unstated || time.unit == Timestamp::Unit::free_running_samples ||
        fraction >= 1 || (is_gps && seconds < start_of_2017)) {
        return std::nullopt;
    }
    return UtcTime{seconds, fraction};
}

Packet parse_packet(Bytes datagram) {
    Packet packet;
    if (datagram.size() < word_bytes) {
        packet.kind = Packet::Kind::truncated;
        return packet;
    }
    const auto header = big_endian_at<std::uint32_t>(datagram, 0);
    const std::uint32_t type = bit_field(header, 31, 28);
    const bool has_class = datagram.size() >= 3 * word_bytes;
    const std::uint32_t class_word = has_class ? big_endian_at<std::uint32_t>(datagram, 8) : 0;
    const bool is_difi_type = type == data_type || (type >= context_type && type <= last_command_type);
    if (!is_difi_type || (has_class && bit_field(class_word, 23, 0) != difi_oui)) {
        return packet;
    }
    const std::size_t stated_bytes = word_bytes * bit_field(header, 15, 0);
    const std::size_t trailer_bytes = type == data_type ? word_bytes * bit_field(header, 26, 26) : 0;
    if (datagram.size() < std::max(stated_bytes, prologue_bytes + trailer_bytes)) {
        packet.kind = Packet::Kind::truncated;
        return packet;
    }
    if (datagram.size() > stated_bytes) {
        packet.kind = Packet::Kind::oversize;
        return packet;
    }
    packet.stream_id = big_endian_at<std::uint32_t>(datagram, 4);
    packet.count = bit_field(header, 19, 16);
    packet.time = {big_endian_at<std::uint32_t>(datagram, 16), big_endian_at<std::uint64_t>(datagram, 20),
                   static_cast<Timestamp::Epoch>(bit_field(header, 23, 22)),
                   static_cast<Timestamp::Unit>(bit_field(header, 21, 20))};
    constexpr std::uint16_t version_class = 4;
    if (type == data_type) {
        packet.kind = Packet::Kind::data;
        packet.payload = datagram.subspan(prologue_bytes, stated_bytes - prologue_bytes - trailer_bytes);
        const std::size_t bits = 8 * packet.payload.size();
        packet.payload_bits = bits - std::min<std::size_t>(bits, bit_field(class_word, 31, 27));
    } else if (type != context_type || big_endian_at<std::uint16_t>(datagram, 14) == version_class) {
        packet.kind = Packet::Kind::ancillary;
    } else if (stated_bytes == context_bytes) {
        packet.kind = Packet::Kind::context;
        packet.context = context_in(datagram);
    } else {
        packet.kind = stated_bytes < context_bytes ? Packet::Kind::truncated : Packet::Kind::oversize;
    }
    return packet;
}

}  // namespace tool::difi
