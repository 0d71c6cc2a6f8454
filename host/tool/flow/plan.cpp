#include "tool/flow/plan.hpp"

#include <algorithm>
#include <cmath>

#include "tool/failure.hpp"
#include "tool/recordings/reader.hpp"

namespace tool {

Plan::Plan(Description input, std::string input_name, bool full)
    : signal{.complex = input.encoding.complex, .channels = input.channels, .has_rate = input.rate_hz.has_value()},
      input_(std::move(input)),
      input_name_(std::move(input_name)),
      full_(full) {}

double Plan::rate_hz() const {
    if (input_.rate_hz && !signal.has_rate) {
        wrong_usage("one mean of the whole recording has no sample rate, so no step in Hz can follow it");
    }
    return rate_of(output(), input_name_);
}

Description Plan::output() const {
    const Mapping& mapping = signal.mapping;
    Description output = input_;
    output.encoding = {'f', input_.encoding.bits == 64 ? 64U : 32U, signal.complex};
    output.channels = signal.channels * signal.bins;
    if (signal.is_mixed || output.channels != input_.channels) {
        output.channel_names.clear();
    }
    output.rate_hz.reset();
    if (signal.has_rate) {
        output.rate_hz = simplest_near(*input_.rate_hz * mapping.up / mapping.down, 1e-15);
    }
    if (input_.centre_hz) {
        output.centre_hz =
            mapping.keeps_frequencies ? std::optional(*input_.centre_hz + mapping.shift_hz) : std::nullopt;
    }
    if (input_.frames) {
        const double frames = std::ceil(static_cast<double>(*input_.frames) * mapping.up / mapping.down);
        output.frames = static_cast<std::uint64_t>(std::min(1e18, frames + signal.tail_frames));
    }
    return output;
}

double Plan::samples_per_input_sample() const {
    return static_cast<double>(signal.channels * signal.bins) / static_cast<double>(input_.channels) *
           signal.mapping.up / signal.mapping.down;
}

Segment& Plan::start_segment() {
    segment_start_samples_ = samples_per_input_sample();
    return segments_.emplace_back(Segment{.channels = signal.channels * signal.bins, .rate_hz = output().rate_hz});
}

// Spectra stay in one segment, since a new pipeline would take their bins for channels.
void Plan::add(ChainLink link) {
    link.tail = full_ && link.tail == Tail::dropped ? Tail::kept : link.tail;
    const Segment* last = segments_.empty() ? nullptr : &segments_.back();
    const bool is_closed = last == nullptr || last->zero_phase || last->duration;
    const bool tails_differ =
        !is_closed && link.tail != Tail::absent && last->tail != Tail::absent && last->tail != link.tail;
    // After a decimation, a new segment costs little, and leaves the segment before it free of feedback.
    const bool follows_decimation = link.is_recursive && samples_per_input_sample() <= segment_start_samples_ / 4;
    const bool starts_segment = is_closed || ((tails_differ || follows_decimation) && signal.bins == 1);
    Segment& segment = starts_segment ? start_segment() : segments_.back();
    segment.tail = std::max(segment.tail, link.tail);
    effort_ += link.effort * samples_per_input_sample();
    segment.links.push_back(std::move(link));
    open_fir.reset();
}

void Plan::add_aligned(ChainLink link, const Mapping& ratio, std::size_t skipped_frames) {
    start_segment();
    link.tail = Tail::kept;
    add(std::move(link));
    segments_.back().duration = ratio;
    segments_.back().skipped_frames = skipped_frames;
}

// The zero-phase filter works on floating-point samples, to which a pipeline converts.
void Plan::add_zero_phase(const Filter& filter) {
    constexpr double effort_of_two_passes = 4;
    if (segments_.empty() && input_.encoding.kind != 'f') {
        add({[](const clsignal::AnyChain& chain) { return chain.gain(1); }});
    }
    start_segment().zero_phase = filter;
    effort_ += effort_of_two_passes * samples_per_input_sample();
    open_fir.reset();
}

void Plan::finish_step(const std::string& text) {
    if (signal.channels * signal.bins > max_channels) {
        wrong_usage("the step '{}' gives {} values in a frame, but the limit is {}", text,
                    signal.channels * signal.bins, max_channels);
    }
    Segment& segment = segments_.back();
    segment.growth = std::max(segment.growth, samples_per_input_sample() / segment_start_samples_);
    steps_.push_back({text, segments_.size() - 1, segment.links.size(), output()});
}

}  // namespace tool
