#include "tool/difi/capture_log.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace tool::difi {

void CaptureLog::note_packet(const Timeline& timeline, const DataPacket& packet, const Continuity& continuity) {
    last_packet_start_ = timeline.position() - packet.samples;
    last_packet_arrival_ = packet.arrival;
    if (continuity.clock == Continuity::Clock::starts) {
        add({last_packet_start_, captures_->back().centre_hz, timeline.time_of(last_packet_start_)});
    } else if (continuity.clock == Continuity::Clock::corrected) {
        for (Capture& capture : *captures_) {
            capture.time = timeline.time_of(capture.first_frame);
        }
    }
    place_due_retunes(timeline, false);
}

void CaptureLog::note_frequency(const Timeline& timeline, double centre_hz, const Timestamp& time,
                                std::uint64_t arrival) {
    if (!placed_hz_) {
        for (Capture& capture : std::span(*captures_).first(captures_->size() - (is_full() ? 1 : 0))) {
            capture.centre_hz = centre_hz;
        }
        placed_hz_ = centre_hz;
        return;
    }
    const std::optional<double> distance = timeline.distance_to(time);
    while (distance && !awaited_.empty() && timeline.distance_to(awaited_.back().time) > std::max(*distance, 0.0)) {
        awaited_.pop_back();
    }
    const double announced_hz = awaited_.empty() ? *placed_hz_ : awaited_.back().centre_hz;
    if (centre_hz != announced_hz && awaited_.size() < most_captures) {
        awaited_.push_back({centre_hz, time, arrival});
    }
}

// A retune waits for a data packet that arrived after it, since the sender may have restarted with another clock.
// A retune whose timestamp is far from the samples' takes effect at that data packet.
void CaptureLog::place_due_retunes(const Timeline& timeline, bool has_ended) {
    // Within the jitter of a packet's end, the next packet's timestamp is the better reference.
    constexpr double margin_samples = 1.5;
    for (; !awaited_.empty(); awaited_.pop_front()) {
        const Retune& retune = awaited_.front();
        const std::optional<double> distance = timeline.distance_to(retune.time);
        const bool has_later_packet = retune.arrival <= last_packet_arrival_;
        if (distance > -margin_samples || !(has_later_packet || (has_ended && distance))) {
            return;
        }
        const std::uint64_t end = timeline.position();
        const std::uint64_t exact =
            distance ? end - std::min(end, static_cast<std::uint64_t>(std::round(-*distance))) : last_packet_start_;
        const std::uint64_t sample = std::max(exact, captures_->back().first_frame);
        add({sample, retune.centre_hz, timeline.time_of(sample)});
        placed_hz_ = retune.centre_hz;
        ++retunes_;
    }
}

void CaptureLog::add(const Capture& capture) {
    if (is_full()) {
        return;
    }
    if (captures_->back().first_frame == capture.first_frame) {
        captures_->back() = capture;
    } else {
        captures_->push_back(captures_->size() + 1 < most_captures ? capture : Capture{capture.first_frame});
    }
}

}  // namespace tool::difi
