// Reads taps from text files, .npy files and recordings.
#pragma once

#include <complex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tool {

using Taps = std::vector<std::complex<double>>;

inline constexpr std::size_t most_values = 1 << 24;

struct TapFile {
    std::vector<Taps> responses;  ///< One, or one for each channel of a sound file.
    std::optional<double> rate_hz{};
};

/// Reads a recording or a .npy file if the path's extension names one, and text otherwise.
TapFile read_taps(const std::string& path);

/// Refuses mistyped or ambiguous text. The error gives `name`, the line and the cause.
Taps parse_tap_list(std::string_view bytes, const std::string& name);

/// Integers are taken as they are, not as fractions of full scale.
Taps parse_npy_taps(std::string_view bytes, const std::string& name);

}  // namespace tool
