// Numbers as people type them, read the same way in every locale.
#pragma once

#include <charconv>
#include <optional>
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

/// A positive frequency such as 48000, 48k, 2.4M, 1e6 or 300kHz. `option` names it in the error.
double parse_hz(std::string_view text, std::string_view option);
/// Like parse_hz(), but the frequency may be zero or negative.
double parse_offset_hz(std::string_view text, std::string_view option);

}  // namespace tool
