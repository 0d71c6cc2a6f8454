#include "stream/fractional_clock.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/integers.hpp"
#include "stream/limits.hpp"

namespace clsignal::stream {
namespace {

// Counts the positions first, first + step and so on that lie before frame `frames`. Saturates, as Clock does.
std::size_t positions_before(std::size_t frames, FixedPoint first, FixedPoint step) {
    constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
    const FixedPoint end = fixed_point_of(frames);
    if (end <= first) {
        return 0;
    }
    return frames == most ? most : static_cast<std::size_t>(std::min<FixedPoint>((end - first - 1) / step + 1, most));
}

}  // namespace

// The ratio is an integer times a power of two, so a long division gives the exact quotient.
FixedPoint fixed_point_quotient(std::uint64_t numerator, std::uint64_t denominator, double ratio) {
    constexpr int digits = std::numeric_limits<double>::digits;
    int exponent = 0;
    const auto mantissa = static_cast<std::uint64_t>(std::ldexp(std::frexp(ratio, &exponent), digits));
    const FixedPoint divisor = FixedPoint{denominator} * mantissa;
    FixedPoint quotient = numerator / divisor;
    FixedPoint remainder = numerator % divisor;
    for (int bit = 0; bit < 64 + digits - exponent; ++bit) {
        quotient *= 2;
        remainder *= 2;
        if (remainder >= divisor) {
            remainder -= divisor;
            ++quotient;
        }
    }
    return quotient + (2 * remainder >= divisor ? 1 : 0);
}

std::size_t FractionalClock::output_frames(std::size_t frames) const { return positions_before(frames, next_, step_); }

std::size_t FractionalClock::most_outputs(std::size_t frames) const { return positions_before(frames, 0, least_step_); }

std::size_t FractionalClock::tail_after(std::size_t frames) const {
    return position_ + frames == 0 ? 0
                                   : output_frames(math::saturating_sum(frames, tail_frames())) - output_frames(frames);
}

std::uint64_t FractionalClock::first_output_at(std::uint64_t position) const {
    const std::uint64_t first = positions_before(position, offset_, step_);
    require_within("the output's position", first, 0, max_position);
    return first;
}

Timing FractionalClock::timing(double tap_delay) const {
    return {.rate_ratio = 0x1p64 / static_cast<double>(step_),
            .delay = tap_delay - 0x1p-64 * static_cast<double>(offset_),
            .history = tail_frames(),
            .longest_tail = most_outputs(tail_frames())};
}

void FractionalClock::advance(std::size_t frames) {
    next_ = next_ + output_frames(frames) * step_ - fixed_point_of(frames);
    position_ += frames;
}

void FractionalClock::start_at(std::uint64_t position) {
    position_ = position;
    next_ = offset_ + positions_before(position, offset_, step_) * step_ - fixed_point_of(position);
}

}  // namespace clsignal::stream
