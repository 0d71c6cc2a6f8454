// Counts the outputs of a stream that is read at evenly spaced real positions.
#pragma once

#include <cstddef>
#include <cstdint>

#include "stream/operator.hpp"

namespace clsignal::stream {

/// A position or a distance in frames, with 64 bits on each side of the binary point.
__extension__ using FixedPoint = unsigned __int128;

constexpr FixedPoint fixed_point_of(std::uint64_t frames) { return FixedPoint{frames} << 64U; }
constexpr std::uint64_t whole_part(FixedPoint frames) { return static_cast<std::uint64_t>(frames >> 64U); }
constexpr std::uint64_t fraction_part(FixedPoint frames) { return static_cast<std::uint64_t>(frames); }

/// The nearest fixed-point number to numerator / (denominator * ratio). `ratio` is positive and below 2^53.
/// As the step between outputs, its rounding error adds up to a quarter of a frame in 2^63 outputs.
FixedPoint fixed_point_quotient(std::uint64_t numerator, std::uint64_t denominator, double ratio);

/// Output j lies at input position `offset` + j * `step`, and depends on the `taps` frames up to that position.
/// The methods are those of Clock.
class FractionalClock {
public:
    /// The bounds on the outputs hold for every step from `least_step` up.
    FractionalClock(FixedPoint step, FixedPoint least_step, FixedPoint offset, std::size_t taps)
        : step_(step), least_step_(least_step), offset_(offset), taps_(taps), next_(offset) {}

    /// The next output keeps its position, and the later outputs follow at the new step.
    void set_step(FixedPoint step) { step_ = step; }
    [[nodiscard]] FixedPoint step() const { return step_; }

    [[nodiscard]] std::size_t output_frames(std::size_t frames) const;
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const;
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const;
    /// Counts as if the present step had held from frame 0 on.
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const;
    /// `tap_delay` is the interpolator's delay, in input frames.
    [[nodiscard]] Timing timing(double tap_delay) const;

    [[nodiscard]] std::size_t tail_frames() const { return taps_ - 1; }
    /// The position of the next output relative to the next input frame: the whole frames, and the fraction.
    [[nodiscard]] std::int64_t next() const { return static_cast<std::int64_t>(whole_part(next_)); }
    [[nodiscard]] std::uint64_t next_fraction() const { return fraction_part(next_); }
    [[nodiscard]] std::uint64_t position() const { return position_; }

    void advance(std::size_t frames);
    void start_at(std::uint64_t position);

private:
    FixedPoint step_;
    FixedPoint least_step_;
    FixedPoint offset_;
    std::size_t taps_;
    FixedPoint next_;
    std::uint64_t position_ = 0;
};

}  // namespace clsignal::stream
