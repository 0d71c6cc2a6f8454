// Places data packets on one axis of samples, by their timestamps and their counts.
// A packet that does not start where the last one ended is held.
// Later packets show whether the held packet follows a loss or a restart, is late, or has a wild timestamp.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "tool/difi/packet.hpp"

namespace tool::difi {

struct DataPacket {
    Timestamp time{};
    unsigned count = 0;
    std::size_t samples = 0;  ///< At least one.
    Bytes payload{};
    std::uint64_t arrival = 0;  ///< The packet's place in the order of arrival.
};

/// How a packet joins the samples before it.
struct Continuity {
    enum class Clock {
        runs_on,
        starts,    ///< At the first packet, and after a restart.
        corrected  ///< The first packet's timestamp has proved wrong.
    };

    std::uint64_t lost_samples = 0;
    Clock clock = Clock::runs_on;
};

struct TimelineCounts {
    std::uint64_t placed = 0;
    std::uint64_t lost = 0;  ///< Estimated from the samples, if packets differ in length.
    std::uint64_t lost_samples = 0;
    std::uint64_t late = 0;
    std::uint64_t repeated = 0;
    std::uint64_t wild = 0;
    std::uint64_t restarts = 0;
};

class Timeline {
public:
    using Deliver = std::function<void(const DataPacket&, const Continuity&)>;

    static constexpr std::size_t most_held = 64;

    /// `deliver` gets each packet that is placed, in order. position() then already counts that packet.
    Timeline(double rate_hz, std::size_t sample_bytes, Deliver deliver);

    void push(const DataPacket& packet);
    /// Decides on the held packets without more evidence, as at the end of the input.
    void flush();
    /// Forgets the held packets for which `is_unwanted` holds.
    void discard_held(const std::function<bool(const DataPacket&)>& is_unwanted);

    /// Names a second rate, which replaces the first if only the second agrees with the timestamps.
    void set_candidate_rate(double rate_hz) { other_rate_hz_ = rate_hz; }

    /// The samples so far, with the lost ones.
    [[nodiscard]] std::uint64_t position() const { return position_; }
    /// Returns the samples from position() to a time, or nothing if that is more than the longest gap that is filled.
    [[nodiscard]] std::optional<double> distance_to(const Timestamp& time) const;
    /// The samples in as many packets as can be held. The network is not expected to reorder packets any further.
    [[nodiscard]] double reordering_samples() const { return static_cast<double>(most_held * longest_packet_); }
    /// Returns a sample's time, by the clock of the last packet.
    [[nodiscard]] std::optional<UtcTime> time_of(std::uint64_t sample) const;

    /// Returns the sample from which the timestamps have kept disagreeing with the packets' lengths, if they have.
    [[nodiscard]] std::optional<std::uint64_t> disagrees_from() const;
    [[nodiscard]] const TimelineCounts& counts() const { return counts_; }

private:
    // Where a packet ends, and so where the next packet should start.
    struct PacketEnd {
        Timestamp time;
        double samples_after_time;
        unsigned count;
        std::size_t samples;
    };
    struct Held : DataPacket {
        std::vector<std::byte> storage;
    };
    struct Gap {
        std::uint64_t start;
        std::uint64_t end;
    };
    enum class Verdict {
        undecided,
        in_sequence,
        after_loss,
        restart,
        wrong_time,  // The packet is the next one, and its timestamp is wild.
        after_wild,  // The packet is the next one, and the last packet's timestamp was wild.
        untimed,     // The packet is taken as the next one, since no timestamps agree with each other.
        out_of_order,
        stray  // The packet has a wild timestamp and no place.
    };

    static PacketEnd end_of(const DataPacket& packet);
    [[nodiscard]] double gap_before(const DataPacket& packet, const PacketEnd& end) const;
    [[nodiscard]] bool is_fillable(double samples) const;
    [[nodiscard]] bool adjoins(const PacketEnd& end, const DataPacket& packet) const;
    [[nodiscard]] std::optional<double> whole_packets_between(const PacketEnd& end, const DataPacket& packet) const;
    [[nodiscard]] bool continues(const PacketEnd& end, const DataPacket& packet) const;
    [[nodiscard]] bool lies_in_filled_gap(const DataPacket& packet) const;

    [[nodiscard]] Verdict judge(bool must_decide) const;
    [[nodiscard]] Verdict judge_by_neighbours() const;
    [[nodiscard]] Verdict judge_gap(bool must_decide) const;
    [[nodiscard]] Verdict judge_jump(bool must_decide) const;
    [[nodiscard]] Verdict judge_outlier(const DataPacket* resuming) const;

    void settle(bool must_decide);
    void try_other_rate(const DataPacket& packet);
    void apply(Verdict verdict, const DataPacket& packet);
    std::uint64_t record_loss(const DataPacket& packet);
    void record_wild();
    void learn_jitter(double error_samples, std::size_t packet_samples);
    void place(const DataPacket& packet, const PacketEnd& end, const Continuity& continuity);

    double rate_hz_;
    std::optional<double> other_rate_hz_;
    std::size_t sample_bytes_;
    Deliver deliver_;
    std::optional<PacketEnd> last_;
    bool is_locked_ = false;  ///< Whether another packet has confirmed last_'s time.
    double jitter_samples_;
    bool lengths_vary_ = false;
    std::size_t longest_packet_ = 0;
    std::uint64_t position_ = 0;
    std::deque<Held> held_;
    std::deque<Gap> filled_gaps_;
    unsigned mismatch_score_ = 0;  ///< Rises with each wild timestamp, and falls with each good one.
    std::uint64_t mismatch_start_ = 0;
    TimelineCounts counts_;
};

}  // namespace tool::difi
