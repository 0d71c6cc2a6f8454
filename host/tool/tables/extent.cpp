#include "tool/tables/extent.hpp"

#include <algorithm>
#include <cmath>

#include "tool/numbers.hpp"
#include "tool/tables/rows.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// The smallest or the largest step from one time to the next.
struct TimeStep {
    long double length;
    std::size_t line = 0;
};

// Returns the seconds in one unit of a column of times, or nothing if the unit is in doubt.
std::optional<double> unit_of(const TableLayout& layout, long double first, long double step) {
    const bool is_unix_time = first > 5e8L && first < 5e9L;
    // A spreadsheet counts days from 1900.
    const bool may_be_days = first > 2e4L && first < 8e4L;
    // Counts and milliseconds step by 1 or more.
    const bool is_plain_seconds = !layout.unit_is_stated && step < 1 - 1e-6L && !may_be_days;
    if (layout.seconds_per_unit) {
        return layout.seconds_per_unit;
    }
    return is_plain_seconds || (is_unix_time && step < 1) ? std::optional(1.0) : std::nullopt;
}

}  // namespace

TableExtent measure_table(const OpenBytes& open, const std::string& name, const TableLayout& layout,
                          const InputOptions& options) {
    TableExtent extent;
    long double first = 0;
    long double last = 0;
    TimeStep shortest{HUGE_VALL};
    TimeStep longest{-HUGE_VALL};
    TableRows rows(open(), name, layout);
    for (; extent.rows < options.frames.value_or(UINT64_MAX) && rows.next(); ++extent.rows) {
        const TimeStep step{rows.time() - std::exchange(last, rows.time()), rows.line().number};
        if (extent.rows == 0) {
            first = last;
            continue;
        }
        shortest = step.length < shortest.length ? step : shortest;
        longest = step.length > longest.length ? step : longest;
    }
    if (!layout.time_column || extent.rows < 2) {
        return extent;
    }
    // Rounding the printed times varies the steps. A missing row doubles a step.
    constexpr long double most_variation = 1.6L;
    const long double mean = (last - first) / static_cast<long double>(extent.rows - 1);
    if (!(shortest.length > 0 && longest.length <= most_variation * shortest.length)) {
        const TimeStep& odd = mean - shortest.length > longest.length - mean ? shortest : longest;
        const std::string cause = fmt::format(
            "the time in column {} steps by {:.6g}, but by {:.6g} on average, so the samples are not evenly spaced",
            *layout.time_column + 1, static_cast<double>(odd.length), static_cast<double>(mean));
        if (!options.rate_hz) {
            refuse_line(name, {odd.line, {}}, "{}. If only the printed times are coarse, give --rate", cause);
        }
        notify("{}, line {}: {}; --rate takes them as if they were", name, odd.line, cause);
        return extent;
    }
    if (const std::optional<double> unit = options.rate_hz ? std::nullopt : unit_of(layout, first, mean)) {
        const auto uncertainty = static_cast<double>((longest.length - shortest.length) / (last - first));
        const double rate_hz = simplest_near(1 / (static_cast<double>(mean) * *unit), std::max(uncertainty, 1e-9));
        extent.rate_hz = std::isnormal(rate_hz) ? std::optional(rate_hz) : std::nullopt;
    }
    return extent;
}

}  // namespace tool
