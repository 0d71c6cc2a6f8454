#include "tool/numbers.hpp"

#include <cmath>
#include <map>

#include "tool/failure.hpp"

namespace tool {

namespace {

// Returns NaN if the text is not a frequency.
double hz_in(std::string_view text) {
    static const std::map<std::string_view, double> prefixes{{"", 1}, {"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}};
    if (text.ends_with("Hz") || text.ends_with("hz")) {
        text.remove_suffix(2);
    }
    const double number = take_number(text).value_or(std::nan(""));
    const double hz = prefixes.contains(text) ? number * prefixes.at(text) : std::nan("");
    // In floating point, 2.4 * 1e6 need not be a whole number, so a nearly whole result is rounded.
    return std::abs(hz - std::round(hz)) < 1e-14 * std::abs(hz) ? std::round(hz) : hz;
}

}  // namespace

double parse_hz(std::string_view text, std::string_view option) {
    const double hz = hz_in(text);
    if (!std::isfinite(hz) || hz <= 0) {
        wrong_usage("{} is '{}', but must be a positive frequency such as 48000, 48k or 2.4M", option, text);
    }
    return hz;
}

double parse_offset_hz(std::string_view text, std::string_view option) {
    const double hz = hz_in(text);
    if (!std::isfinite(hz)) {
        wrong_usage("{} is '{}', but must be a frequency such as 250k or -1.2M", option, text);
    }
    return hz;
}

}  // namespace tool
