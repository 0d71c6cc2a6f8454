// Extracts the lines that hold values from a text file of taps.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tool {

struct Line {
    std::size_t number;
    std::string_view text;
};

/// UTF-8 or UTF-16 as ASCII, without what editors and programs add: byte-order marks, hard spaces, typographic minus
/// signs, and the names of NumPy's types.
std::string plain_text(std::string_view bytes, const std::string& name);

struct TapLines {
    std::vector<Line> lines{};  ///< Without comments, empty rows, a header, or a name that is assigned to.
    bool pairs = false;         ///< A header has said that each row is a real and an imaginary part.
    bool one_row = false;       ///< Octave or GNU Radio wrote it, with decimal points.
};

TapLines lines_of_values(std::string_view text, const std::string& name);

}  // namespace tool
