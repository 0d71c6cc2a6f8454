#include "stream/clock.hpp"

#include <algorithm>
#include <limits>

#include "math/integers.hpp"
#include "stream/limits.hpp"

namespace clsignal::stream {

Clock::Clock(std::size_t up, std::size_t down, std::size_t taps, bool remove_delay)
    : up_(up),
      down_(down),
      taps_(taps),
      remove_delay_(remove_delay),
      advance_(advance_for(taps, remove_delay)),
      next_(advance_ + up) {}

// Counts the pending outputs that lie less than `reach` upsampled samples after the last of `frames` more input frames.
std::size_t Clock::outputs_within(std::size_t frames, std::size_t reach) const {
    const std::size_t end = math::saturating_sum(math::saturating_product(frames, up_), reach);
    if (end == std::numeric_limits<std::size_t>::max()) {
        return end;
    }
    return end > next_ ? math::ceil_div(end - next_, down_) : 0;
}

// A short filter's output ends before the input's duration does. Zeros fill the rest, as in SciPy's resample_poly.
std::size_t Clock::tail_reach() const { return remove_delay_ ? std::max(taps_, advance_ + up_) : taps_; }

std::size_t Clock::output_frames(std::size_t frames) const {
    return frames == 0 ? 0 : outputs_within(frames, std::min(taps_, up_));
}

std::size_t Clock::most_outputs(std::size_t frames) const {
    const std::size_t grid_steps = math::saturating_product(frames, up_);
    return grid_steps == std::numeric_limits<std::size_t>::max() ? grid_steps : math::ceil_div(grid_steps, down_);
}

std::size_t Clock::tail_after(std::size_t frames) const {
    return position_ + frames == 0 ? 0 : outputs_within(frames, tail_reach()) - output_frames(frames);
}

std::size_t Clock::tail_frames() const { return math::ceil_div(taps_, up_) - 1; }

Timing Clock::timing(double tap_delay) const {
    return {.rate_ratio = static_cast<double>(up_) / static_cast<double>(down_),
            .delay = (tap_delay - static_cast<double>(advance_)) / static_cast<double>(up_),
            .history = tail_frames(),
            .longest_tail = math::ceil_div(tail_reach() - std::min(taps_, up_), down_)};
}

// After the first output, every `down` input frames give `up` outputs.
// Counting those whole periods separately avoids the product position * up, which may overflow.
std::uint64_t Clock::first_output_at(std::uint64_t position) const {
    const std::uint64_t first_due = advance_ / up_ + 2;
    const std::uint64_t periods = position > first_due ? (position - first_due) / down_ : 0;
    const Clock fresh(up_, down_, taps_, remove_delay_);
    const std::uint64_t first =
        math::saturating_sum(math::saturating_product(periods, up_), fresh.output_frames(position - periods * down_));
    require_within("the output's position", first, 0, max_position);
    return first;
}

void Clock::advance(std::size_t frames) {
    const std::size_t count = output_frames(frames);
    next_ = next_ + count * down_ - frames * up_;
    position_ += frames;
    output_position_ += count;
}

// The products may wrap around, but their difference is small, so the modular result is exact.
void Clock::start_at(std::uint64_t position) {
    position_ = position;
    output_position_ = first_output_at(position);
    next_ = advance_ + up_ + output_position_ * down_ - position * up_;
}

}  // namespace clsignal::stream
