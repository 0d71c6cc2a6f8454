// Counts the outputs of a stream that is upsampled, filtered and downsampled by whole numbers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "stream/operator.hpp"

namespace clsignal::stream {

/// Output j lies at `advance` + j `down` on the grid of the upsampled input.
/// An output is due as soon as no later input contributes to it.
class Clock {
public:
    /// With `remove_delay`, output 0 lies at the middle tap, and the tail covers the whole duration of the input.
    Clock(std::size_t up, std::size_t down, std::size_t taps, bool remove_delay = false);

    static std::size_t advance_for(std::size_t taps, bool remove_delay) { return remove_delay ? (taps - 1) / 2 : 0; }

    void set_taps(std::size_t taps) { taps_ = taps; }

    /// These four answer the questions of the same names in Operator.
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const;
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const;
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const;
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const;
    /// `tap_delay` is the group delay of the taps, at the upsampled rate.
    [[nodiscard]] Timing timing(double tap_delay) const;

    /// The frames of silence that bring out the tail.
    [[nodiscard]] std::size_t tail_frames() const;
    /// Where the next output lies on the upsampled grid, counted from the next input frame. It is above -`up`.
    [[nodiscard]] std::int64_t next() const { return static_cast<std::int64_t>(next_ - up_); }
    /// The number of the next input frame.
    [[nodiscard]] std::uint64_t position() const { return position_; }
    /// The number of the next output frame.
    [[nodiscard]] std::uint64_t output_position() const { return output_position_; }

    void advance(std::size_t frames);
    void start_at(std::uint64_t position);

private:
    [[nodiscard]] std::size_t outputs_within(std::size_t frames, std::size_t reach) const;
    [[nodiscard]] std::size_t tail_reach() const;

    std::size_t up_;
    std::size_t down_;
    std::size_t taps_;
    bool remove_delay_;
    std::size_t advance_;
    std::size_t next_;  ///< Where the next output lies, counted from the last input frame.
    std::uint64_t position_ = 0;
    std::uint64_t output_position_ = 0;
};

}  // namespace clsignal::stream
