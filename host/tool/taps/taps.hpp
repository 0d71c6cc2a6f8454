// Taps from any file that people keep them in.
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

/// A recording or a .npy file if its name says so, and else text.
TapFile read_taps(const std::string& path);

/// What is mistyped or could be read in two ways is refused with `name`, the line and the cause.
Taps parse_tap_list(std::string_view bytes, const std::string& name);

/// Integers are taken as they are, not as fractions of full scale.
Taps parse_npy_taps(std::string_view bytes, const std::string& name);

}  // namespace tool
