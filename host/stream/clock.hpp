// Which outputs a stream owes, when it is upsampled, filtered and downsampled.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "math/integers.hpp"

namespace clsignal::stream {

/// Output j lies at `advance` + j `down` on the grid of the upsampled input. It is due once no later input bears on it.
class Clock {
public:
    Clock(std::size_t up, std::size_t down, std::size_t taps, std::size_t advance = 0)
        : up_(up), down_(down), taps_(taps), advance_(advance) {
        reset();
    }

    void set_taps(std::size_t taps) { taps_ = taps; }

    [[nodiscard]] std::size_t outputs(std::size_t frames) const {
        return frames == 0 ? 0 : outputs_before(frames, std::min(taps_, up_));
    }
    /// The outputs that would still be owed after `frames` more.
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const {
        return position_ + frames == 0 ? 0 : outputs_before(frames, taps_) - outputs(frames);
    }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const { return (frames + 1) * up_ / down_ + 1; }
    [[nodiscard]] std::size_t longest_tail() const { return taps_ / down_ + 1; }
    /// The frames of silence that bring out the tail.
    [[nodiscard]] std::size_t tail_frames() const { return math::ceil_div(taps_, up_) - 1; }

    /// Where the next output lies, from the next input on. It is above -`up`.
    [[nodiscard]] std::int64_t next() const { return static_cast<std::int64_t>(next_ - up_); }
    /// The frames so far, and the outputs.
    [[nodiscard]] std::uint64_t position() const { return position_; }
    [[nodiscard]] std::uint64_t outputs_so_far() const { return outputs_; }

    void advance(std::size_t frames) {
        const std::size_t count = outputs(frames);
        next_ = next_ + count * down_ - frames * up_;
        position_ += frames;
        outputs_ += count;
    }

    void reset() {
        next_ = advance_ + up_;
        position_ = outputs_ = 0;
    }

private:
    // Those that lie less than `reach` after the last of `frames` more.
    [[nodiscard]] std::size_t outputs_before(std::size_t frames, std::size_t reach) const {
        constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();
        if (math::saturating_product(frames, up_) > largest - reach) {
            return largest;
        }
        const std::size_t end = frames * up_ + reach;
        return end > next_ ? math::ceil_div(end - next_, down_) : 0;
    }

    std::size_t up_;
    std::size_t down_;
    std::size_t taps_;
    std::size_t advance_;
    std::size_t next_ = 0;  ///< From the last input on.
    std::uint64_t position_ = 0;
    std::uint64_t outputs_ = 0;
};

}  // namespace clsignal::stream
