// The values in a text file of taps.
#include <algorithm>
#include <cmath>

#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/taps/lines.hpp"
#include "tool/taps/taps.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::string_view blanks = " \t\"";

bool is_tight_comma(std::string_view text, std::size_t at) {
    return text[at] == ',' && at > 0 && at + 1 < text.size() && is_digit(text[at - 1]) && is_digit(text[at + 1]);
}

// Whether commas between digits are decimal commas.
// They are not if there is also a decimal point, or if one value has two of them.
// They are if each value has at most one, and something else separates the values. An ambiguous file is refused.
bool has_decimal_commas(const std::vector<Line>& lines, const std::string& name) {
    const Line* example = nullptr;
    std::size_t values = 0;
    std::size_t with_comma = 0;
    bool all_thousands = true;
    bool counting = true;
    bool loose_commas = false;
    double first_whole = 0;
    for (const Line& line : lines) {
        constexpr std::string_view apart = " \t;\"[]{}()";
        for (std::string_view rest = trimmed(line.text, apart); !rest.empty(); rest = trimmed(rest, apart)) {
            const std::string_view field = rest.substr(0, rest.find_first_of(apart));
            rest.remove_prefix(field.size());
            const std::string_view value = trimmed(field, ",");
            const std::size_t comma = value.find(',');
            const bool complex = value.ends_with('i') || value.ends_with('j');
            if (value.find('.') != none || std::ranges::count(value, ',') > (complex ? 2 : 1) ||
                (comma != none && !is_tight_comma(value, comma))) {
                return false;
            }
            std::string_view digits = value;
            const double whole = take_number(digits).value_or(0);
            first_whole = values == 0 ? whole : first_whole;
            values += value.empty() ? 0U : 1U;
            loose_commas = loose_commas ||
                           (value.size() < field.size() && !value.empty() && !trimmed(rest, " \t,").empty()) ||
                           line.text.find('[') != none;
            counting = counting && comma != none && whole == first_whole + static_cast<double>(values - 1);
            with_comma += comma == none ? 0 : 1;
            example = comma != none && example == nullptr ? &line : example;
            all_thousands =
                all_thousands && (comma == none || (value.size() - comma == 4 && whole != 0 && std::abs(whole) < 1000));
        }
    }
    if (example != nullptr && (values == 1 || loose_commas || all_thousands ||
                               (counting && lines.size() == with_comma && lines.size() > 2))) {
        fail(
            "{}, line {}: '{}' may hold decimal commas or not; write decimal points, or a space after each comma that "
            "separates",
            name, example->number, shown(example->text));
    }
    return example != nullptr;
}

class ListReader {
public:
    ListReader(const std::string& name, bool decimal_commas) : name_(name), decimal_commas_(decimal_commas) {}

    /// Returns how many values the line has.
    std::size_t read(const Line& line, Taps& taps) {
        number_ = line.number;
        std::string text(line.text);
        for (std::size_t i = 0; decimal_commas_ && i < text.size(); ++i) {
            text[i] = is_tight_comma(line.text, i) ? '.' : text[i];
        }
        refuse_quoted_commas(text);
        const std::size_t before = taps.size();
        std::size_t spaced = 0;
        bool separated = true;
        bool missing = false;
        for (std::string_view rest = trimmed(text, blanks); !rest.empty(); rest = trimmed(rest, blanks)) {
            if (rest.find_first_of(",;") == 0) {
                missing = missing || (separated && !(taps.size() == before && is_bracketed()));
                semicolons_in_brackets_ += rest[0] == ';' && is_bracketed() ? 1U : 0U;
                separated = true;
                rest.remove_prefix(1);
            } else if (!take_bracket(rest)) {
                if (missing) {
                    refuse("a value is missing before a separator");
                }
                taps.push_back(take_value(rest, separated));
                spaced += separated || is_bracketed() ? 0U : 1U;
                separated = false;
            }
        }
        if (spaced > 0 && spaced + 1 < taps.size() - before) {
            refuse("only a space parts some values here, so it may be one that groups thousands");
        }
        return taps.size() - before;
    }

    [[nodiscard]] bool is_bracketed() const { return depth_ > 0; }

    void finish(std::size_t values) const {
        if (is_bracketed()) {
            refuse("a bracket is not closed, so the list may have been cut short");
        }
        if ((semicolons_in_brackets_ > 0 && semicolons_in_brackets_ + 1 < values) ||
            (inner_lists_ > 1 && inner_lists_ < values) || outer_lists_ > 1) {
            refuse("the brackets hold several rows or lists, but taps are one");
        }
    }

    [[noreturn]] void refuse(std::string_view cause) const { fail("{}, line {}: {}", name_, number_, cause); }

private:
    // A spreadsheet quotes a cell that holds a comma, such as "1,250.75".
    void refuse_quoted_commas(std::string_view text) const {
        bool quoted = false;
        for (std::size_t i = 0; i < text.size(); ++i) {
            quoted = quoted != (text[i] == '"');
            if (quoted && is_tight_comma(text, i)) {
                refuse("a value in quotes holds a comma, which may be one that groups thousands");
            }
        }
    }

    // A round bracket opens a list unless it holds one value: an accountant's negative number, or a complex one.
    bool take_bracket(std::string_view& rest) {
        const std::string_view inside = rest.substr(0, rest.find(')'));
        const bool round_list =
            rest[0] == '(' && (inside.size() == rest.size() || inside.find_first_of("[(", 1) != none ||
                               inside.find(", ") != none || std::ranges::count(inside, ',') > 1);
        if (rest[0] == '[' || rest[0] == '{' || round_list) {
            (depth_ == 0 ? outer_lists_ : inner_lists_) +=
                rest.substr(1).find_first_of("[{") == 0 && depth_ > 0 ? 0U : 1U;
            ++depth_;
        } else if (rest.find_first_of("]})") == 0 && depth_ > 0) {
            --depth_;
        } else if (!(rest[0] == '\'' && outer_lists_ > 0) && !(rest == "..." && depth_ > 0)) {
            return false;
        }
        rest.remove_prefix(rest == "..." ? 3 : 1);
        return true;
    }

    static bool take(std::string_view& text, std::string_view letters) {
        const bool found = text.find_first_of(letters) == 0;
        text.remove_prefix(found ? 1 : 0);
        return found;
    }

    // An imaginary part with its sign, which spaces may set off as MATLAB and NumPy do.
    static std::optional<double> take_imaginary(std::string_view& text) {
        std::string_view rest = trimmed(text, " ");
        const double sign = rest.starts_with('-') ? -1 : 1;
        if (!take(rest, "+-")) {
            return std::nullopt;
        }
        rest = trimmed(rest, " ");
        const std::optional<double> value = rest.find_first_of("+-") == 0 ? std::nullopt : take_number(rest);
        if (!value || !take(rest, "ij")) {
            return std::nullopt;
        }
        text = rest;
        return sign * *value;
    }

    // 0.5, -2e-3, 0.5f, 2j, 1+2j, 1 - 2i, (1-2j) or Octave's (1,-2).
    std::complex<double> take_value(std::string_view& rest, bool separated) {
        const std::string_view word = rest.substr(0, rest.find_first_of(" \t,;]}\"", 1));
        const bool enclosed = take(rest, "(");
        const double first = take_number(rest).value_or(std::nan(""));
        std::complex<double> value = first;
        bool complex = true;
        if (take(rest, "ij")) {
            value = {0, first};
        } else if (enclosed && take(rest, ",")) {
            value.imag(take_number(rest).value_or(std::nan("")));
        } else if (const std::string_view from = rest; const std::optional<double> second = take_imaginary(rest)) {
            // NumPy pads the real part, but "1 -2j" outside its brackets may be one tap or two.
            if (from[0] == ' ' && trimmed(from)[1] != ' ' && !(is_bracketed() && word.find('.') != none)) {
                refuse("write a complex tap as 1+2j or as 1 + 2j, or put a comma between two taps");
            }
            value.imag(*second);
        } else {
            complex = false;
            take(rest, word.find('.') == none ? "" : "f");
        }
        const bool closed = !enclosed || (complex && take(rest, ")"));
        const bool ended = rest.empty() || rest.find_first_of(" \t,;]})\"") == 0;
        const std::string_view digits = trimmed(word, "+-");
        const bool after_comma = separated && digits.size() > 1 && digits[0] == '0' && is_digit(digits[1]);
        if (!closed || !ended || after_comma || !std::isfinite(value.real() + value.imag())) {
            refuse(fmt::format("'{}' is not a finite number (start a line with # to skip it)", shown(word)));
        }
        return value;
    }

    const std::string& name_;
    bool decimal_commas_;
    std::size_t number_ = 0;
    std::size_t depth_ = 0;
    std::size_t outer_lists_ = 0;
    std::size_t inner_lists_ = 0;
    std::size_t semicolons_in_brackets_ = 0;
};

}  // namespace

Taps parse_tap_list(std::string_view bytes, const std::string& name) {
    const std::string text = plain_text(bytes, name);
    const TapLines content = lines_of_values(text, name);
    const bool may_be_decimal =
        !content.one_row || (content.lines.size() == 1 && content.lines[0].text.find(';') != none);
    ListReader reader(name, may_be_decimal && !(content.pairs && text.find_first_of(";\t") == none) &&
                                has_decimal_commas(content.lines, name));
    Taps taps;
    std::size_t unmarked_lines = 0;  // Those with values that neither a bracket nor a final comma marks as a list.
    std::size_t first_long_line = 0;
    for (const Line& line : content.lines) {
        const bool continued = reader.is_bracketed();
        const std::size_t count = reader.read(line, taps);
        if (content.pairs) {
            if (count != 2) {
                reader.refuse("the header names a real and an imaginary part, but this row has not two values");
            }
            taps.end()[-2] += std::complex(0.0, 1.0) * taps.back();
            taps.pop_back();
            continue;
        }
        unmarked_lines +=
            count > 0 && !continued && !reader.is_bracketed() && !(line.text.ends_with(',') && count > 1) ? 1U : 0U;
        first_long_line = first_long_line == 0 && count > 1 ? line.number : first_long_line;
        if (unmarked_lines > 1 && first_long_line > 0) {
            fail(
                "{}, line {}: several values here and more lines look like a table; give one tap to a line, or one "
                "list in brackets",
                name, first_long_line);
        }
    }
    reader.finish(taps.size());
    return taps;
}

}  // namespace tool
