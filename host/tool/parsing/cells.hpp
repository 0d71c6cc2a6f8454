// What the pieces of a list or a table can be: values, words, comments and the errors of spreadsheets.
#pragma once

#include <complex>
#include <optional>
#include <string_view>
#include <vector>

namespace tool {

/// Splits a row at each delimiter outside double quotes. The cells lose their outer blanks, and keep their quotes.
/// If the delimiter is a space, any run of blanks is one delimiter.
void split_cells(std::string_view row, char delimiter, std::vector<std::string_view>& cells);

struct Value {
    std::complex<double> number;
    bool complex = false;  ///< Whether the text has an imaginary part.
};

/// Reads a value from the front of `text`, and removes the value.
/// The forms are 0.5, -2e-3, 2j, 1+2j, 1 - 2i, NumPy's (1-2j) and Octave's (1,-2).
std::optional<Value> take_value(std::string_view& text);

/// Whether the text is a name or a title, and so cannot be a value that is mistyped or missing.
/// "Volt" and "CH1" are words. "O.5", "n/a", "#NV" and "about 0.125" are not.
bool is_words(std::string_view text);

/// Whether the text starts with what a spreadsheet shows in place of a value, in any language: #N/A, #WERT! or #####.
/// Among values, any word in capitals after # counts. Elsewhere such a word may be a comment, as in #TAPS.
bool is_spreadsheet_error(std::string_view text, bool among_values);

/// Removes a comment, which starts with #, % or //. A spreadsheet's error and a percentage are not comments.
/// `among_values` is true for a line below the first value.
std::string_view without_comment(std::string_view line, bool among_values);

}  // namespace tool
