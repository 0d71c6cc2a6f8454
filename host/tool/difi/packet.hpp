// Parses one packet of DIFI (IEEE-ISTO 4900), which is a profile of VITA 49.2.
#pragma once

#include <cstdint>
#include <optional>

#include "tool/difi/datagrams.hpp"
#include "tool/recordings/captures.hpp"

namespace tool::difi {

inline constexpr unsigned fewest_bits = 4;
inline constexpr unsigned most_bits = 16;

struct Timestamp {
    /// The values of the header's fields TSI and TSF.
    enum class Epoch : std::uint8_t { unstated, utc, gps, posix };
    enum class Unit : std::uint8_t { unstated, samples, picoseconds, free_running_samples };

    std::uint32_t seconds = 0;
    std::uint64_t fraction = 0;
    Epoch epoch = Epoch::posix;
    Unit unit = Unit::picoseconds;

    bool operator==(const Timestamp&) const = default;
};

/// Returns the sample periods from one timestamp to another, which are negative if `to` is the earlier one.
double samples_between(const Timestamp& from, const Timestamp& to, double rate_hz);

/// Returns nothing if the timestamp does not state a date.
std::optional<UtcTime> utc_time_of(const Timestamp& time, double rate_hz);

/// What a context packet says about the samples. A value that cannot be used is left out.
struct Context {
    std::optional<double> rate_hz{};
    std::optional<unsigned> bits{};  ///< Of I, and of Q.
    double centre_hz = 0;
};

struct Packet {
    enum class Kind {
        data,
        context,
        ancillary,  ///< A version or command packet, which says nothing about the samples.
        truncated,  ///< Shorter than its header says.
        oversize,   ///< Longer than its header says.
        foreign     ///< Not DIFI.
    };

    Kind kind = Kind::foreign;
    std::uint32_t stream_id = 0;
    unsigned count = 0;  ///< Modulo 16. Data packets and context packets have separate counters.
    Timestamp time{};
    Bytes payload{};               ///< Of a data packet.
    std::size_t payload_bits = 0;  ///< Without the pad bits.
    Context context{};             ///< Of a context packet.
};

/// Safe on malformed input. The packet's payload points into `datagram`.
Packet parse_packet(Bytes datagram);

/// Returns how far a count modulo 16 has advanced.
inline unsigned count_step(unsigned from, unsigned to) { return (to - from) % 16; }

}  // namespace tool::difi
