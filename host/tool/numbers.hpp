// Numbers as people type them, read the same way in every locale.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tool {

/// Reads a number with an optional sign from the front of `text`, and removes it.
inline std::optional<double> take_number(std::string_view& text) {
    const bool plus = text.starts_with('+') && !text.starts_with("+-");
    double value = 0;
    const auto [end, error] = std::from_chars(text.data() + (plus ? 1 : 0), text.data() + text.size(), value);
    if (error != std::errc{}) {
        return std::nullopt;
    }
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return value;
}

/// Returns the number, if `text` is one number and nothing else.
inline std::optional<double> number_in(std::string_view text) {
    const std::optional<double> value = take_number(text);
    return text.empty() ? value : std::nullopt;
}

/// Returns the number with the fewest significant digits that is within `tolerance` of `value`, as a fraction.
double simplest_near(double value, double tolerance);

/// Reads a whole number that is stored with its least significant byte first.
std::uint64_t little_endian(std::string_view bytes);

/// A positive frequency such as 48000, 48k, 2.4M, 1e6 or 300kHz. `option` names it in the error.
double parse_hz(std::string_view text, std::string_view option);
/// Like parse_hz(), but the frequency may be zero or negative.
double parse_offset_hz(std::string_view text, std::string_view option);
/// A time in seconds, such as 2, 1.5s, 20ms or 75us. The time may be zero.
double parse_seconds(std::string_view text, std::string_view option);
/// A level in decibels, such as -6 or -6dB.
double parse_decibels(std::string_view text, std::string_view option);
/// A factor, such as 0.5, or the factor of a level, such as -6dB.
double parse_gain(std::string_view text, std::string_view option);

struct Interval {
    double low = 0;
    double high = 0;
};

/// Two values as LO:HI, each of which `parse` reads. Refuses a LO that is not below HI, and calls each a `noun`.
Interval parse_interval(std::string_view text, std::string_view option,
                        double (*parse)(std::string_view, std::string_view), std::string_view noun = "end");

/// Such as "2.4 MHz", for a message.
std::string hz_text(double hz);
/// Such as "12.6 s" or "125 us", for a message.
std::string seconds_text(double seconds);

}  // namespace tool
