// Taps as text: one to a line, or a list.
#pragma once

#include <complex>
#include <string>
#include <string_view>
#include <vector>

namespace tool {

using Taps = std::vector<std::complex<double>>;

/// What is mistyped or could be read in two ways is refused with `name`, the line and the cause.
Taps parse_tap_list(std::string_view text, const std::string& name);

/// A raw file if its extension names a floating-point format, and a list otherwise.
Taps read_taps(const std::string& path);

}  // namespace tool
