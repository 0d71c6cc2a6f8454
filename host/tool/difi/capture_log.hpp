// Records the samples at which a stream's clock or frequency changes, as SigMF's captures.
#pragma once

#include <deque>
#include <memory>

#include "tool/difi/timeline.hpp"
#include "tool/recordings/captures.hpp"

namespace tool::difi {

class CaptureLog {
public:
    /// At this limit, the last capture omits its time and frequency, since later changes are not recorded.
    static constexpr std::size_t most_captures = 100'000;

    /// `centre_hz` is the centre frequency to use unless a context packet states one.
    explicit CaptureLog(std::optional<double> centre_hz)
        : captures_(std::make_shared<Captures>(1, Capture{0, centre_hz})) {}

    /// Call for each packet that the timeline delivers.
    void note_packet(const Timeline& timeline, const DataPacket& packet, const Continuity& continuity);
    /// Takes a context packet's frequency, which holds from its timestamp on. The first holds from the first sample.
    /// The packet cancels any announced retune that is not due before the packet's own timestamp.
    void note_frequency(const Timeline& timeline, double centre_hz, const Timestamp& time, std::uint64_t arrival);
    /// Call at the end of the stream.
    void finish(const Timeline& timeline) { place_due_retunes(timeline, true); }

    /// The list grows as the stream is read.
    [[nodiscard]] std::shared_ptr<const Captures> captures() const { return captures_; }
    [[nodiscard]] std::uint64_t retunes() const { return retunes_; }
    [[nodiscard]] bool is_full() const { return captures_->size() == most_captures; }

private:
    struct Retune {
        double centre_hz;
        Timestamp time;
        std::uint64_t arrival;
    };

    void place_due_retunes(const Timeline& timeline, bool has_ended);
    void add(const Capture& capture);

    std::shared_ptr<Captures> captures_;
    std::optional<double> placed_hz_;  ///< By the first context packet, or by the last retune that was placed.
    std::deque<Retune> awaited_;       ///< Retunes whose samples have not come yet.
    std::uint64_t last_packet_start_ = 0;
    std::uint64_t last_packet_arrival_ = 0;
    std::uint64_t retunes_ = 0;
};

}  // namespace tool::difi
