#include "spectrum/framer.hpp"

#include <algorithm>

#include "math/integers.hpp"
#include "stream/limits.hpp"

namespace clsignal::spectrum {

// The backlog has room for an unfinished frame, and for the new samples that complete the frames which began in it.
Framer::Framer(runtime::Engine& engine, SampleType input, const Framing& framing, std::size_t frames_per_output)
    : engine_(engine),
      framing_{.size = framing.size, .hop = framing.hop, .channels = framing.channels, .layout = framing.layout},
      frames_per_output_(frames_per_output),
      backlog_(engine, input, framing, 2 * framing.size) {}

std::size_t Framer::frames_for(std::size_t samples) const {
    return std::max(framing_.frames_in(math::saturating_sum(position_, samples)), next_frame_) - next_frame_;
}

std::size_t Framer::most_frames(std::size_t samples) const { return math::ceil_div(samples, framing_.hop); }

std::size_t Framer::output_spacing() const { return math::saturating_product(frames_per_output_, framing_.hop); }

stream::Timing Framer::timing() const {
    const std::size_t span = math::saturating_sum(output_spacing() - framing_.hop, framing_.size);
    return {.rate_ratio = 1 / static_cast<double>(output_spacing()),
            .delay = -static_cast<double>(span - 1) / 2,
            .history = span - 1};
}

std::uint64_t Framer::first_output_at(std::uint64_t position) const {
    const std::uint64_t first = math::ceil_div(position, output_spacing());
    require_within("the position of the first whole spectrum", math::saturating_product(first, output_spacing()), 0,
                   stream::max_position);
    return first;
}

runtime::CompletionPtr Framer::feed(const call::View& input, std::size_t samples, runtime::WaitList after,
                                    const Consumer& consume) {
    backlog_.move_to_path(input.is_native);
    runtime::CompletionPtr done = after.empty() ? nullptr : engine_.mark(after);
    const std::size_t frames = frames_for(samples);
    const std::size_t frames_in_backlog = std::min(frames, math::ceil_div(backlog_.held(), framing_.hop));
    // The start of a frame that lies at or after the call's first sample, counted from that sample.
    const auto start_of = [&](std::size_t frame) { return (next_frame_ + frame) * framing_.hop - position_; };
    const auto input_from = [&](std::size_t sample) { return input.advanced(sample * framing_.sample_step()); };

    if (backlog_.held() > 0) {
        done = backlog_.append(input, std::min(samples, framing_.size));
    }
    if (frames_in_backlog > 0) {
        done = consume(backlog_.oldest(), frames_in_backlog);
    }
    if (frames > frames_in_backlog) {
        done = consume(input_from(start_of(frames_in_backlog)), frames - frames_in_backlog);
    }

    if ((next_frame_ + frames) * framing_.hop >= position_) {
        backlog_.drop_oldest(backlog_.held());
        if (const std::size_t next_start = start_of(frames); next_start < samples) {
            done = backlog_.append(input_from(next_start), samples - next_start);
        }
    } else if (frames > 0) {
        // The next frame began before this call, so the call is shorter than a frame and the backlog holds all of it.
        done = backlog_.drop_oldest(frames * framing_.hop);
    }
    next_frame_ += frames;
    position_ += samples;
    return done || input.is_native ? done : engine_.mark({});
}

void Framer::start_at(std::uint64_t position) {
    next_frame_ = first_output_at(position) * frames_per_output_;
    position_ = position;
    backlog_.clear();
}

}  // namespace clsignal::spectrum
