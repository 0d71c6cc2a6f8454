// The frequencies that the filters so far let through, from which aliasing is foreseen.
#pragma once

#include <vector>

#include "tool/numbers.hpp"
#include "tool/taps/taps.hpp"

namespace tool {

/// Frequencies are in cycles per sample. Without a filter, everything passes.
class Passband {
public:
    Passband() = default;
    /// Intervals beyond -0.5 and 0.5 wrap round.
    explicit Passband(const std::vector<Interval>& intervals);

    /// The band of a real filter: from `low` to `high`, and its mirror image.
    static Passband mirrored(double low, double high) { return Passband({{-high, -low}, {low, high}}); }
    /// Where the filter's gain is within 3 dB of its highest.
    /// Over 65,536 taps would take too long to measure, and give an empty band, which causes no warning.
    static Passband measured(const Filter& filter);

    [[nodiscard]] Passband within(const Passband& other) const;
    /// The band of the signal's real part.
    [[nodiscard]] Passband with_mirror() const;
    /// The band after each frequency f has become f * scale + offset.
    [[nodiscard]] Passband mapped(double scale, double offset) const;

    [[nodiscard]] double width() const;
    /// The distance from 0 to the nearest frequency that passes.
    [[nodiscard]] double lowest() const;

private:
    std::vector<Interval> intervals_{{-0.5, 0.5}};  ///< In rising order, and apart.
};

/// The gain of one of a filter's responses, or of its sections, at each frequency in cycles per sample.
std::vector<std::complex<double>> gains_of(const Filter& filter, const std::vector<double>& frequencies,
                                           std::size_t response = 0);

}  // namespace tool
