#include "tool/difi/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "tool/recordings/sequence.hpp"

namespace tool::difi {
namespace {

// Two timestamps may each be off by almost a sample.
constexpr double least_jitter_samples = 1.9;
// A gap or a jump of the clock is believed after this many packets have continued from the new time.
constexpr std::size_t packets_to_believe_jump = 3;
// A run of late packets looks like a clock that was set back, so that needs more.
constexpr std::size_t packets_to_believe_setback = Timeline::most_held / 2;
constexpr unsigned score_per_wild_timestamp = 2;
constexpr unsigned highest_mismatch_score = 8 * score_per_wild_timestamp;

}  // namespace

Timeline::Timeline(double rate_hz, std::size_t sample_bytes, Deliver deliver)
    : rate_hz_(rate_hz),
      sample_bytes_(sample_bytes),
      deliver_(std::move(deliver)),
      jitter_samples_(least_jitter_samples) {}

void Timeline::push(const DataPacket& packet) {
    if (!last_) {
        place(packet, end_of(packet), {.clock = Continuity::Clock::starts});
        return;
    }
    if (held_.empty() && adjoins(*last_, packet)) {
        apply(Verdict::in_sequence, packet);
        return;
    }
    Held& held = held_.emplace_back(Held{packet, {packet.payload.begin(), packet.payload.end()}});
    held.payload = held.storage;
    settle(false);
}

void Timeline::flush() { settle(true); }

void Timeline::discard_held(const std::function<bool(const DataPacket&)>& is_unwanted) {
    std::erase_if(held_, is_unwanted);
}

std::optional<double> Timeline::distance_to(const Timestamp& time) const {
    if (!last_) {
        return std::nullopt;
    }
    const double samples = gap_before({time}, *last_);
    return is_fillable(std::abs(samples)) ? std::optional(samples) : std::nullopt;
}

std::optional<UtcTime> Timeline::time_of(std::uint64_t sample) const {
    const std::optional<UtcTime> time = last_ ? utc_time_of(last_->time, rate_hz_) : std::nullopt;
    if (!time) {
        return std::nullopt;
    }
    const double samples = last_->samples_after_time - static_cast<double>(position_ - sample);
    return time->later_by(samples / rate_hz_);
}

std::optional<std::uint64_t> Timeline::disagrees_from() const {
    return mismatch_score_ >= highest_mismatch_score ? std::optional(mismatch_start_) : std::nullopt;
}

Timeline::PacketEnd Timeline::end_of(const DataPacket& packet) {
    return {packet.time, static_cast<double>(packet.samples), packet.count, packet.samples};
}

double Timeline::gap_before(const DataPacket& packet, const PacketEnd& end) const {
    return samples_between(end.time, packet.time, rate_hz_) - end.samples_after_time;
}

bool Timeline::is_fillable(double samples) const {
    const std::uint64_t most =
        std::min(Sequence::longest_gap * longest_packet_, Sequence::longest_gap_bytes / sample_bytes_);
    return samples >= 0 && samples < static_cast<double>(most) + 0.5;
}

// Jitter must not hide a whole packet that is lost or repeated, however short the packets are.
bool Timeline::adjoins(const PacketEnd& end, const DataPacket& packet) const {
    const double error = std::abs(gap_before(packet, end));
    return error <= jitter_samples_ &&
           (count_step(end.count, packet.count) == 1 || 2 * error < static_cast<double>(end.samples));
}

// Returns the packets in the gap, if the timestamps and the counts agree on a number. That number may be negative.
std::optional<double> Timeline::whole_packets_between(const PacketEnd& end, const DataPacket& packet) const {
    const double gap = gap_before(packet, end);
    const double by_count = static_cast<double>(count_step(end.count, packet.count)) - 1;
    const auto length = static_cast<double>(std::max(end.samples, packet.samples));
    const double packets = by_count + 16 * std::round((gap / length - by_count) / 16);
    return std::abs(gap - packets * length) <= jitter_samples_ ? std::optional(packets) : std::nullopt;
}

// Whether the packet is on the same clock, with or without a loss in between.
bool Timeline::continues(const PacketEnd& end, const DataPacket& packet) const {
    return adjoins(end, packet) || (whole_packets_between(end, packet) > 0 && is_fillable(gap_before(packet, end)));
}

bool Timeline::lies_in_filled_gap(const DataPacket& packet) const {
    const double middle =
        static_cast<double>(position_) + gap_before(packet, *last_) + static_cast<double>(packet.samples) / 2;
    return std::ranges::any_of(filled_gaps_, [middle](const Gap& gap) {
        return middle > static_cast<double>(gap.start) && middle < static_cast<double>(gap.end);
    });
}

// Each judge decides on the first held packet.
Timeline::Verdict Timeline::judge(bool must_decide) const {
    const DataPacket& packet = held_.front();
    if (adjoins(*last_, packet)) {
        return Verdict::in_sequence;
    }
    if (packet.time == last_->time && packet.count == last_->count) {
        return Verdict::out_of_order;
    }
    if (const Verdict verdict = judge_by_neighbours(); verdict != Verdict::undecided) {
        return verdict;
    }
    return is_fillable(gap_before(packet, *last_)) ? judge_gap(must_decide) : judge_jump(must_decide);
}

// If the counts of three packets run on, then nothing is missing between them, or a multiple of 16 packets is.
Timeline::Verdict Timeline::judge_by_neighbours() const {
    if (held_.size() < 2 || count_step(held_[0].count, held_[1].count) != 1) {
        return Verdict::undecided;
    }
    const DataPacket& packet = held_[0];
    const DataPacket& next = held_[1];
    const bool is_next_by_count = count_step(last_->count, packet.count) == 1;
    const double room = gap_before(next, *last_);
    if (is_next_by_count && std::abs(room - static_cast<double>(packet.samples)) <= jitter_samples_) {
        return whole_packets_between(*last_, packet) && lies_in_filled_gap(packet) ? Verdict::out_of_order
                                                                                   : Verdict::wrong_time;
    }
    if (continues(end_of(packet), next)) {
        return is_next_by_count && !is_locked_ ? Verdict::after_wild : Verdict::undecided;
    }
    if (!is_locked_) {
        return whole_packets_between(*last_, packet) && !is_next_by_count ? Verdict::undecided : Verdict::untimed;
    }
    if (is_next_by_count) {
        return adjoins(*last_, next) ? Verdict::stray : Verdict::wrong_time;
    }
    return Verdict::undecided;
}

// The packet starts after a gap that could be filled. The gap is a loss if the stream goes on beyond the packet.
// One packet from within the gap may be late. A second one shows that the stream never left.
Timeline::Verdict Timeline::judge_gap(bool must_decide) const {
    const DataPacket& packet = held_.front();
    const double gap = gap_before(packet, *last_);
    const unsigned step = count_step(last_->count, packet.count);
    const bool count_shows_gap = step > 1 && gap <= static_cast<double>((step - 1) * longest_packet_) + jitter_samples_;
    // A gap that only an unconfirmed timestamp shows may be that timestamp's error.
    const Verdict if_followed = is_locked_ || count_shows_gap ? Verdict::after_loss : Verdict::after_wild;
    PacketEnd end = end_of(packet);
    std::size_t run = 0;
    const DataPacket* within_gap = nullptr;
    for (auto later = held_.begin() + 1; later != held_.end(); ++later) {
        const double start = gap_before(*later, *last_);
        if (adjoins(end, *later) || (step == 1 ? continues(end, *later) : is_fillable(gap_before(*later, end)))) {
            end = end_of(*later);
            ++run;
        } else if (start >= -jitter_samples_ && start < gap - jitter_samples_) {
            if (within_gap != nullptr && within_gap->time != later->time) {
                return judge_outlier(within_gap);
            }
            within_gap = &*later;
        }
        if (run == packets_to_believe_jump) {
            return if_followed;
        }
    }
    if (!must_decide) {
        return Verdict::undecided;
    }
    const bool count_agrees = step != 1 && within_gap == nullptr && whole_packets_between(*last_, packet);
    return run > 0 || count_shows_gap || count_agrees ? if_followed : judge_outlier(within_gap);
}

// The packet lies in the past, or too far ahead. The sender has restarted if the stream goes on from the packet.
Timeline::Verdict Timeline::judge_jump(bool must_decide) const {
    const DataPacket& packet = held_.front();
    const double gap = gap_before(packet, *last_);
    const bool count_denies_lateness =
        count_step(last_->count, packet.count) == 1 && !whole_packets_between(*last_, packet);
    const bool may_be_late =
        gap < 0 && -gap <= static_cast<double>(Sequence::latest * longest_packet_) && !count_denies_lateness;
    const std::size_t needed = may_be_late ? packets_to_believe_setback : packets_to_believe_jump;
    PacketEnd end = end_of(packet);
    std::size_t run = 0;
    for (auto later = held_.begin() + 1; later != held_.end(); ++later) {
        const bool extends_run = continues(end, *later);
        if (continues(*last_, *later) && (may_be_late || !extends_run || whole_packets_between(*last_, *later))) {
            return judge_outlier(&*later);
        }
        if (extends_run) {
            end = end_of(*later);
            ++run;
        }
        if (run == needed) {
            return Verdict::restart;
        }
    }
    if (!must_decide) {
        return Verdict::undecided;
    }
    return run > 0 && !may_be_late ? Verdict::restart : judge_outlier(nullptr);
}

// The stream has not followed the packet. `resuming` is the first packet that is back on the old clock, if any is.
Timeline::Verdict Timeline::judge_outlier(const DataPacket* resuming) const {
    const DataPacket& packet = held_.front();
    const double gap = gap_before(packet, *last_);
    const bool is_near = std::abs(gap) <= static_cast<double>(Sequence::latest * longest_packet_);
    const bool has_true_time = is_near && whole_packets_between(*last_, packet);
    const bool has_room =
        resuming == nullptr || gap_before(*resuming, *last_) >= static_cast<double>(packet.samples) - jitter_samples_;
    if (count_step(last_->count, packet.count) == 1 && has_room && !(has_true_time && gap < 0)) {
        return Verdict::wrong_time;
    }
    return has_true_time || (is_near && gap < 0) ? Verdict::out_of_order : Verdict::stray;
}

void Timeline::settle(bool must_decide) {
    while (!held_.empty()) {
        try_other_rate(held_.front());
        const Verdict verdict = judge(must_decide || held_.size() >= most_held);
        if (verdict == Verdict::undecided) {
            return;
        }
        apply(verdict, held_.front());
        held_.pop_front();
    }
}

void Timeline::try_other_rate(const DataPacket& packet) {
    if (other_rate_hz_ && !is_locked_ && !adjoins(*last_, packet) && count_step(last_->count, packet.count) == 1) {
        std::swap(rate_hz_, *other_rate_hz_);
        if (!adjoins(*last_, packet)) {
            std::swap(rate_hz_, *other_rate_hz_);
        }
    }
}

void Timeline::apply(Verdict verdict, const DataPacket& packet) {
    const double gap = gap_before(packet, *last_);
    PacketEnd end = end_of(packet);
    Continuity continuity;
    switch (verdict) {
        case Verdict::out_of_order: {
            const bool has_passed = gap < 0 && -gap <= static_cast<double>(position_) + jitter_samples_;
            ++(has_passed && !lies_in_filled_gap(packet) ? counts_.repeated : counts_.late);
            return;
        }
        case Verdict::stray:
            record_wild();
            return;
        case Verdict::wrong_time:
        case Verdict::untimed:
            record_wild();
            learn_jitter(std::abs(gap), packet.samples);
            if (verdict == Verdict::wrong_time) {
                end.time = last_->time;
                end.samples_after_time += last_->samples_after_time;
            }
            is_locked_ = is_locked_ && mismatch_score_ < highest_mismatch_score;
            place(packet, end, continuity);
            return;
        case Verdict::after_wild:
            record_wild();
            continuity.clock = counts_.placed == 1 ? Continuity::Clock::corrected : Continuity::Clock::starts;
            break;
        case Verdict::restart:
            ++counts_.restarts;
            filled_gaps_.clear();
            continuity.clock = Continuity::Clock::starts;
            break;
        case Verdict::after_loss:
            continuity.lost_samples = record_loss(packet);
            break;
        default:
            mismatch_score_ -= mismatch_score_ > 0 ? 1 : 0;
    }
    is_locked_ = true;
    place(packet, end, continuity);
}

// A whole number of packets is more exact than two timestamps that jitter.
std::uint64_t Timeline::record_loss(const DataPacket& packet) {
    const auto length = static_cast<double>(std::max(last_->samples, packet.samples));
    const std::optional<double> packets = lengths_vary_ ? std::nullopt : whole_packets_between(*last_, packet);
    const double gap = packets > 0 ? *packets * length : gap_before(packet, *last_);
    const auto samples = static_cast<std::uint64_t>(std::round(gap));
    counts_.lost += static_cast<std::uint64_t>(std::max(1.0, std::round(gap / length)));
    counts_.lost_samples += samples;
    filled_gaps_.push_back({position_, position_ + samples});
    if (filled_gaps_.size() > Sequence::latest) {
        filled_gaps_.pop_front();
    }
    return samples;
}

void Timeline::record_wild() {
    ++counts_.wild;
    if (mismatch_score_ == 0) {
        mismatch_start_ = position_ - last_->samples;
    }
    mismatch_score_ = std::min(highest_mismatch_score, mismatch_score_ + score_per_wild_timestamp);
}

// Repeated errors of less than half a packet show how coarse this sender's clock is.
void Timeline::learn_jitter(double error_samples, std::size_t packet_samples) {
    const double limit = 0.45 * static_cast<double>(packet_samples);
    if (error_samples < limit && mismatch_score_ > score_per_wild_timestamp) {
        jitter_samples_ = std::max(jitter_samples_, std::min(2 * error_samples, limit));
    }
}

void Timeline::place(const DataPacket& packet, const PacketEnd& end, const Continuity& continuity) {
    lengths_vary_ = lengths_vary_ || (last_ && last_->samples != packet.samples);
    longest_packet_ = std::max(longest_packet_, packet.samples);
    last_ = end;
    position_ += continuity.lost_samples + packet.samples;
    ++counts_.placed;
    deliver_(packet, continuity);
}

}  // namespace tool::difi
