#include "tool/steps/passband.hpp"

#include <algorithm>
#include <cmath>

#include "clsignal/design.hpp"
#include "clsignal/iir_design.hpp"

namespace tool {

std::vector<std::complex<double>> gains_of(const Filter& filter, const std::vector<double>& frequencies,
                                           std::size_t response) {
    return filter.sections.empty() ? clsignal::frequency_response(filter.responses[response], frequencies)
                                   : clsignal::frequency_response(std::span(filter.sections), frequencies);
}

Passband::Passband(const std::vector<Interval>& intervals) {
    std::vector<Interval> wrapped;
    for (const Interval& interval : intervals) {
        const double low = interval.low - std::floor(interval.low + 0.5);
        const double high = low + std::min(1.0, interval.high - interval.low);
        wrapped.push_back({low, std::min(high, 0.5)});
        if (high > 0.5) {
            wrapped.push_back({-0.5, high - 1});
        }
    }
    std::ranges::sort(wrapped, {}, &Interval::low);
    intervals_.clear();
    for (const Interval& interval : wrapped) {
        if (!intervals_.empty() && interval.low <= intervals_.back().high) {
            intervals_.back().high = std::max(intervals_.back().high, interval.high);
        } else {
            intervals_.push_back(interval);
        }
    }
}

// Only the space between two points that pass counts, so a coarse grid gives no false alarm.
Passband Passband::measured(const Filter& filter) {
    const std::size_t taps = filter.sections.empty() ? filter.responses[0].size() : 1;
    const std::size_t steps = std::min<std::size_t>(1024, (1U << 20U) / taps);
    std::vector<double> frequencies;
    for (std::size_t i = 0; steps >= 16 && i <= steps; ++i) {
        frequencies.push_back(static_cast<double>(i) / static_cast<double>(steps) - 0.5);
    }
    const std::vector<std::complex<double>> gains = gains_of(filter, frequencies);
    double peak = 0;
    for (const std::complex<double> gain : gains) {
        peak = std::max(peak, std::norm(gain));
    }
    std::vector<Interval> intervals;
    for (std::size_t i = 1; i < gains.size(); ++i) {
        if (std::min(std::norm(gains[i - 1]), std::norm(gains[i])) > peak / 2) {
            intervals.push_back({frequencies[i - 1], frequencies[i]});
        }
    }
    return Passband(intervals);
}

Passband Passband::within(const Passband& other) const {
    std::vector<Interval> shared;
    for (const Interval& own : intervals_) {
        for (const Interval& theirs : other.intervals_) {
            if (const Interval both{std::max(own.low, theirs.low), std::min(own.high, theirs.high)};
                both.low < both.high) {
                shared.push_back(both);
            }
        }
    }
    return Passband(shared);
}

Passband Passband::with_mirror() const {
    std::vector<Interval> both = intervals_;
    for (const Interval& interval : intervals_) {
        both.push_back({-interval.high, -interval.low});
    }
    return Passband(both);
}

Passband Passband::mapped(double scale, double offset) const {
    std::vector<Interval> moved;
    moved.reserve(intervals_.size());
    for (const Interval& interval : intervals_) {
        moved.push_back({interval.low * scale + offset, interval.high * scale + offset});
    }
    return Passband(moved);
}

double Passband::width() const {
    double sum = 0;
    for (const Interval& interval : intervals_) {
        sum += interval.high - interval.low;
    }
    return sum;
}

double Passband::lowest() const {
    double nearest = 0.5;
    for (const Interval& interval : intervals_) {
        nearest = std::min(nearest, std::abs(std::clamp(0.0, interval.low, interval.high)));
    }
    return nearest;
}

}  // namespace tool
