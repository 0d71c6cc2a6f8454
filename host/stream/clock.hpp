// Counts the outputs of a stream that is upsampled, filtered and downsampled by integer factors.
#pragma once

#include <cstddef>
#include <cstdint>

#include "stream/operator.hpp"

namespace clsignal::stream {

/// Output j is sample `advance` + j * `down` of the filtered signal at the upsampled rate.
/// An output is produced as soon as all the input that contributes to it has arrived.
class Clock {
public:
    /// `remove_delay` compensates the group delay of (taps - 1) / 2, so that output and input are aligned.
    /// The tail then extends the output to at least the duration of the input.
    Clock(std::size_t up, std::size_t down, std::size_t taps, bool remove_delay = false);

    static std::size_t advance_for(std::size_t taps, bool remove_delay) { return remove_delay ? (taps - 1) / 2 : 0; }

    void set_taps(std::size_t taps) { taps_ = taps; }

    /// These four implement the methods of the same names in Operator.
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const;
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const;
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const;
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const;
    /// `tap_delay` is the group delay of the taps, at the upsampled rate.
    [[nodiscard]] Timing timing(double tap_delay) const;

    /// The number of zero input frames that flush the filter.
    [[nodiscard]] std::size_t tail_frames() const;
    /// The position of the next output at the upsampled rate, relative to the next input frame. Greater than -`up`.
    [[nodiscard]] std::int64_t next() const { return static_cast<std::int64_t>(next_ - up_); }
    /// The index of the next input frame in the stream.
    [[nodiscard]] std::uint64_t position() const { return position_; }
    /// The index of the next output frame in the stream.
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
    std::size_t next_;  ///< The next output's upsampled position, relative to the last input frame.
    std::uint64_t position_ = 0;
    std::uint64_t output_position_ = 0;
};

}  // namespace clsignal::stream
