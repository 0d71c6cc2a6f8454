// SigMF's captures: the stretches of a recording that each have one centre frequency and one unbroken clock.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace tool {

struct UtcTime {
    std::int64_t posix_seconds = 0;
    double fraction = 0;  ///< Of a second, from 0 up to 1.

    [[nodiscard]] UtcTime later_by(double seconds) const {
        constexpr double longest_seconds = 1e10;
        const double sum = fraction + std::clamp(seconds, -longest_seconds, longest_seconds);
        const double whole = std::floor(sum);
        return {posix_seconds + static_cast<std::int64_t>(whole), sum - whole};
    }
};

struct Capture {
    std::uint64_t first_frame = 0;
    std::optional<double> centre_hz{};
    std::optional<UtcTime> time{};  ///< Of the first frame.
};

using Captures = std::vector<Capture>;

}  // namespace tool
