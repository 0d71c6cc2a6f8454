// Whether a comma between two digits is a decimal comma, or separates two values.
#pragma once

#include <span>
#include <string_view>

#include "tool/parsing/lines.hpp"

namespace tool {

/// Whether text[at] is a comma between two digits.
bool is_tight_comma(std::string_view text, std::size_t at);

/// Whether the number could be a whole number with `mark` between its thousands, as 1,250 could.
bool may_group_thousands(std::string_view number, char mark = ',');

struct DecimalMark {
    bool is_comma = false;
    const Line* ambiguous = nullptr;  ///< A line that has two readings, if no other line settles the question.
    bool rows_are_pairs = false;      ///< Whether each row also reads as two whole numbers.
};

/// The commas separate values if there is also a decimal point, or if one value would have two commas.
/// Otherwise the commas are decimal. That reading is ambiguous if the commas could also group thousands, or could
/// separate two columns of taps.
DecimalMark decimal_mark_of(std::span<const Line> lines);

}  // namespace tool
