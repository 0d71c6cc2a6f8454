#include "tool/numbers.hpp"

#include <cmath>
#include <map>

#include "tool/failure.hpp"
#include "tool/text.hpp"

namespace tool {

namespace {

// Returns NaN unless the text is a number and one of the units.
double quantity_in(std::string_view text, const std::map<std::string_view, double>& units) {
    const double number = take_number(text).value_or(std::nan(""));
    return units.contains(text) ? number * units.at(text) : std::nan("");
}

// Returns NaN if the text is not a frequency.
double hz_in(std::string_view text) {
    if (text.ends_with("Hz") || text.ends_with("hz")) {
        text.remove_suffix(2);
    }
    const double hz = quantity_in(text, {{"", 1}, {"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}});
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

double parse_seconds(std::string_view text, std::string_view option) {
    const double seconds =
        quantity_in(text, {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"µs", 1e-6}, {"ns", 1e-9}});
    if (!std::isfinite(seconds) || seconds < 0) {
        wrong_usage("{} is '{}', but must be a time such as 1.5s, 20ms or 75us", option, text);
    }
    return seconds;
}

double parse_decibels(std::string_view text, std::string_view option) {
    const double level = quantity_in(lower_case(text), {{"", 1}, {"db", 1}});
    if (!std::isfinite(level)) {
        wrong_usage("{} is '{}', but must be a level such as -6 or -6dB", option, text);
    }
    return level;
}

double parse_gain(std::string_view text, std::string_view option) {
    const double gain = lower_case(text).ends_with("db") ? std::pow(10, parse_decibels(text, option) / 20)
                                                         : number_in(text).value_or(std::nan(""));
    if (!std::isfinite(gain)) {
        wrong_usage("{} is '{}', but must be a factor such as 0.5, or a level such as -6dB", option, text);
    }
    return gain;
}

Interval parse_interval(std::string_view text, std::string_view option,
                        double (*parse)(std::string_view, std::string_view), std::string_view noun) {
    const std::size_t colon = text.find(':');
    if (colon == none) {
        wrong_usage("{} is '{}', but must be two values as LO:HI", option, text);
    }
    const Interval interval{parse(text.substr(0, colon), option), parse(text.substr(colon + 1), option)};
    if (interval.low >= interval.high) {
        wrong_usage("{} is '{}', but the low {} must be below the high one", option, text, noun);
    }
    return interval;
}

double simplest_near(double value, double tolerance) {
    for (int decimals = 0; decimals < 16; ++decimals) {
        const double rounded = number_in(fmt::format("{:.{}e}", value, decimals)).value_or(value);
        if (std::abs(rounded - value) <= tolerance * std::abs(value)) {
            return rounded;
        }
    }
    return value;
}

std::uint64_t little_endian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
        value = value << 8U | static_cast<unsigned char>(*byte);
    }
    return value;
}

std::string hz_text(double hz) {
    for (const auto& [unit, prefix] : {std::pair(1e9, "G"), {1e6, "M"}, {1e3, "k"}}) {
        if (std::abs(hz) >= unit) {
            return fmt::format("{:.10g} {}Hz", hz / unit, prefix);
        }
    }
    return fmt::format("{:.10g} Hz", hz);
}

std::string seconds_text(double seconds) {
    for (const auto& [unit, prefix] : {std::pair(1e-9, "n"), {1e-6, "u"}, {1e-3, "m"}}) {
        if (seconds != 0 && std::abs(seconds) < 1000 * unit) {
            return fmt::format("{:.4g} {}s", seconds / unit, prefix);
        }
    }
    return std::abs(seconds) < 1000 ? fmt::format("{:.4g} s", seconds) : fmt::format("{:.0f} s", seconds);
}

}  // namespace tool
