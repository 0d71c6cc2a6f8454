#include "tool/difi/capture_log.hpp"

#include <algorithm>
#include <cmath>

namespace tool::difi {

void CaptureLog::note_packet(const Timeline& timeline, const DataPacket& packet, const Joint& joint) {
    last_packet_start_ = timeline.position() - packet.samples;
    last_packet_arrival_ = packet.arrival;
    if (joint.clock == Joint::Clock::starts) {
        add({last_packet_start_, captures_->back().centre_hz, timeline.time_of(last_packet_start_)});
    } else if (joint.clock == Joint::Clock::corrected) {
        for (Capture& capture : *captures_) {
            capture.time = timeline.time_of(capture.first_frame);
        }
    }
    place_due_retunes(timeline);
}

void CaptureLog::note_frequency(const Timeline& timeline, double centre_hz, const Timestamp& time,
                                std::uint64_t arrival) {
    if (!announced_hz_ && !is_full()) {
        for (Capture& capture : *captures_) {
            capture.centre_hz = centre_hz;
        }
    } else if (centre_hz != announced_hz_ && awaited_.size() < most_captures) {
        awaited_.push_back({centre_hz, time, arrival});
        place_due_retunes(timeline);
    }
    announced_hz_ = centre_hz;
}

// A retune whose timestamp is far from the samples' takes effect at the next data packet.
void CaptureLog::place_due_retunes(const Timeline& timeline) {
    // Within the jitter of a packet's end, the next packet's timestamp is the better reference.
    constexpr double margin_samples = 1.5;
    for (; !awaited_.empty(); awaited_.pop_front()) {
        const Retune& retune = awaited_.front();
        const std::optional<double> distance = timeline.distance_to(retune.time);
        if (distance ? *distance > -margin_samples : retune.arrival > last_packet_arrival_) {
            return;
        }
        const std::uint64_t end = timeline.position();
        const std::uint64_t exact =
            distance ? end - std::min(end, static_cast<std::uint64_t>(std::round(-*distance))) : last_packet_start_;
        const std::uint64_t sample = std::max(exact, captures_->back().first_frame);
        add({sample, retune.centre_hz, timeline.time_of(sample)});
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
