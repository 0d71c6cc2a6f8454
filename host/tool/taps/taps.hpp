// Reads a filter from a text file, a .npy file or a recording.
#pragma once

#include <complex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clsignal/types.hpp"

namespace tool {

using Taps = std::vector<std::complex<double>>;
using Sections = std::vector<clsignal::Section>;

/// The limits of a file that holds a filter.
inline constexpr std::size_t most_values = 1 << 24;
inline constexpr std::size_t longest_filter_file = 256 << 20;

/// Holds either impulse responses or the sections of a recursive filter.
struct Filter {
    std::vector<Taps> responses{};  ///< One, or one for each channel of a sound file.
    Sections sections{};
    std::optional<double> rate_hz{};  ///< The rate at which an impulse response was measured.
};

bool has_imaginary_parts(const Taps& taps);
std::vector<double> real_parts(const Taps& taps);

/// Reads a recording or a .npy file if the path's extension names one, and text otherwise.
/// The result has sections only if the file's form says that the filter is recursive.
Filter read_taps(const std::string& path);

/// Reads rows of b0 b1 b2 a0 a1 a2 from a table or a .npy file, or the sections of a known form.
Sections read_sections(const std::string& path);

/// Reads rows of equally many values from a table or a .npy file.
std::vector<Taps> read_rows(const std::string& path);

/// Refuses mistyped or ambiguous text. The error gives `name`, the line and the cause.
Filter parse_tap_text(std::string_view bytes, const std::string& name);
Sections parse_section_text(std::string_view bytes, const std::string& name);
std::vector<Taps> parse_row_text(std::string_view bytes, const std::string& name);

/// Integers are taken as they are, not as fractions of full scale.
Taps parse_npy_taps(std::string_view bytes, const std::string& name);
std::vector<Taps> parse_npy_rows(std::string_view bytes, const std::string& name);

}  // namespace tool
