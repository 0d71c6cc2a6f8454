// A list or a table of no known form, as a person, a spreadsheet or a Python or MATLAB prompt leaves it.
// Only comments, empty rows and titles are left out. Every other line must hold values.
#include <algorithm>
#include <array>
#include <deque>

#include "tool/numbers.hpp"
#include "tool/parsing/cells.hpp"
#include "tool/parsing/decimal_mark.hpp"
#include "tool/taps/forms.hpp"
#include "tool/taps/list.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// Removes the names that NumPy prints round its values.
std::string without_numpy_names(std::string_view line) {
    using Replacement = std::pair<std::string_view, std::string_view>;
    static constexpr std::array replacements{
        Replacement{"np.float32(", "["},        Replacement{"np.float64(", "["},
        Replacement{"np.complex64(", "("},      Replacement{"np.complex128(", "("},
        Replacement{"np.array(", "("},          Replacement{"array(", "("},
        Replacement{", dtype=float32)", ")"},   Replacement{"dtype=float32)", ")"},
        Replacement{", dtype=complex64)", ")"}, Replacement{"dtype=complex64)", ")"}};
    std::string plain;
    while (!line.empty()) {
        const auto* found =
            std::ranges::find_if(replacements, [&](Replacement r) { return line.starts_with(r.first); });
        plain += found == replacements.end() ? line.substr(0, 1) : found->second;
        line.remove_prefix(found == replacements.end() ? 1 : found->first.size());
    }
    return plain;
}

// Returns what follows "name =", if that is a bracket or nothing.
std::optional<std::string_view> assigned_list(std::string_view line) {
    const std::size_t equals = line.find('=');
    const std::string_view rest = equals == none ? line : trimmed(line.substr(equals + 1));
    const bool assigned =
        equals != none && (is_letter(line[0]) || line[0] == '_') && (rest.empty() || starts_with_one_of(rest, "[{("));
    return assigned ? std::optional(rest) : std::nullopt;
}

// Whether the text is a number with the name of something other than a tap, as "fs = 48000" and "Order: 4" are.
bool is_named_setting(std::string_view text) {
    constexpr std::array<std::string_view, 19> names{
        "fs",    "fc",     "rate",       "samplerate",    "cutoff",      "frequency", "n",
        "order", "length", "ntaps",      "numtaps",       "attenuation", "ripple",    "beta",
        "bits",  "width",  "decimation", "interpolation", "channel"};
    const std::size_t end = text.find_last_of(" =:");
    const std::string before = lower_case(trimmed(text.substr(0, end), " =:"));
    const std::string_view name = std::string_view(before).substr(before.find_last_of(" _") + 1);
    return end != none && number_in(text.substr(end + 1)) && std::ranges::count(names, name) > 0;
}

// Each cell of a title is words. The whole number of "Filter 2" could be a tap unless the taps have decimal points.
bool is_title(std::string_view line, bool taps_have_points) {
    while (!line.empty()) {
        const std::size_t end = std::min(line.size(), line.find_first_of(",;\t"));
        const std::string_view cell = trimmed(line.substr(0, end), " \"");
        line.remove_prefix(std::min(line.size(), end + 1));
        const bool ends_in_number = number_in(cell.substr(cell.find_last_of(" =") + 1)).has_value();
        const bool may_end_in_tap = ends_in_number && (!taps_have_points || cell.find('=') != none);
        // The words of "Low-pass, 31 taps" follow a number.
        const std::string_view words = cell.substr(std::min(cell.size(), cell.find_first_not_of("0123456789. ")));
        const bool is_literal = words.size() < cell.size() && trimmed(words, "fij])}").empty();
        if (!cell.empty() && !is_named_setting(cell) && (!is_words(words) || is_literal || may_end_in_tap)) {
            return false;
        }
    }
    return true;
}

// Returns the column of the real parts, if the title names a real and an imaginary part.
std::optional<std::size_t> real_column_in(std::string_view title) {
    std::string letters = lower_case(title);
    std::erase_if(letters, [](char letter) { return !is_letter(letter) && !is_digit(letter); });
    for (const auto& [real, imaginary] :
         {std::pair<std::string, std::string>("re", "im"), {"real", "imag"}, {"real", "imaginary"}, {"i", "q"}}) {
        if (letters == real + imaginary || letters == imaginary + real) {
            return letters.starts_with(real) ? 0 : 1;
        }
    }
    return std::nullopt;
}

bool names_a_denominator(std::string_view comment) {
    const std::string words = lower_case(trimmed(comment, "#%/ :="));
    return words == "a" || words == "den" || words.starts_with("denominator");
}

// A row of # beside a comment frames that comment. Elsewhere such a row is a spreadsheet's cell that was too narrow.
bool frames_a_comment(const std::vector<Line>& lines, std::size_t index) {
    const auto is_comment = [&](std::size_t other) {
        return other < lines.size() && lines[other].text.starts_with('#') &&
               !is_spreadsheet_error(lines[other].text, false);
    };
    return lines[index].text.find_first_not_of('#') == none && (is_comment(index - 1) || is_comment(index + 1));
}

class PlainText {
public:
    explicit PlainText(const TapText& text) : name_(text.name) {
        const bool has_points = std::ranges::any_of(text.lines, [](const Line& line) {
            return !is_letter(line.text[0]) && without_comment(line.text, true).find('.') != none;
        });
        for (std::size_t i = 0; i < text.lines.size(); ++i) {
            const Line line{text.lines[i].number, without_comment(text.lines[i].text, !lines.empty())};
            if (line.text.empty() && !lines.empty() && names_a_denominator(text.lines[i].text)) {
                refuse_line(name_, line,
                            "a denominator follows, so this is a recursive filter; save it as second-order sections");
            }
            if (trimmed(line.text, " \t,;").empty() || frames_a_comment(text.lines, i)) {
                continue;
            }
            // An empty cell above a title is not a missing tap.
            const bool is_above_title = lines.empty() && trimmed(line.text, " \t,;\"").empty() &&
                                        i + 1 < text.lines.size() && is_words(text.lines[i + 1].text);
            if (!is_above_title && (!lines.empty() || !take_heading(line, has_points))) {
                add(line);
            }
        }
    }

    [[nodiscard]] bool has_decimal_commas() const {
        const DecimalMark mark = decimal_mark_of(lines);
        if (mark.ambiguous != nullptr) {
            refuse_line(name_, *mark.ambiguous,
                        "'{}' may hold decimal commas or not; write decimal points, or a space after each comma that "
                        "separates",
                        shown(mark.ambiguous->text));
        }
        return mark.is_comma;
    }

    std::vector<Line> lines;
    std::optional<std::size_t> real_column;  ///< Set if the title says that each row is a real and an imaginary part.

private:
    // Returns whether the line, which comes before any value, has been dealt with.
    bool take_heading(const Line& line, bool taps_have_points) {
        if (line.text.starts_with("sep=") && line.text.size() <= 5) {
            return true;
        }
        const std::string& plain = edited_.emplace_back(without_numpy_names(line.text));
        if (const std::optional<std::string_view> list = assigned_list(plain)) {
            add({line.number, *list});
            return true;
        }
        const std::string_view first_cell = trimmed(plain, " \t,;\"'");
        if (first_cell.empty() || !is_words(first_cell.substr(0, first_cell.find_first_of(" ,;\t=\"")))) {
            return false;
        }
        if (!is_title(plain, taps_have_points)) {
            refuse_line(name_, line, "'{}' may be a title or may hold a value, and is in no known form of taps",
                        shown(line.text));
        }
        real_column = real_column_in(plain);
        return true;
    }

    void add(Line line) {
        if (line.text.find_first_of("()") != none) {
            line.text = edited_.emplace_back(without_numpy_names(line.text));
        }
        if (!line.text.empty()) {
            lines.push_back(line);
        }
    }

    const std::string& name_;
    std::deque<std::string> edited_;
};

}  // namespace

Taps read_plain_list(const TapText& text) {
    const PlainText plain(text);
    if (!plain.real_column) {
        return values_of_list(plain.lines, text.name, plain.has_decimal_commas());
    }
    const bool commas_separate =
        std::ranges::none_of(plain.lines, [](const Line& line) { return line.text.find_first_of(";\t") != none; });
    Taps taps;
    for (const Taps& row : rows_of_table(plain.lines, text.name, !commas_separate && plain.has_decimal_commas())) {
        if (row.size() != 2 || has_imaginary_parts(row)) {
            refuse_line(text.name, plain.lines[0],
                        "the header names a real and an imaginary part, but this row has not two real values");
        }
        taps.emplace_back(row[*plain.real_column].real(), row[1 - *plain.real_column].real());
    }
    return taps;
}

std::vector<Taps> read_plain_table(const TapText& text) {
    const PlainText plain(text);
    // The caller checks the number of columns, so rows such as 1,0 can be taken as two values.
    return rows_of_table(plain.lines, text.name,
                         !decimal_mark_of(plain.lines).rows_are_pairs && plain.has_decimal_commas());
}

}  // namespace tool
