#include "tool/taps/list.hpp"

#include <algorithm>
#include <cmath>

#include "tool/parsing/cells.hpp"
#include "tool/parsing/decimal_mark.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

class ListReader {
public:
    ListReader(const std::string& name, bool decimal_commas) : name_(name), decimal_commas_(decimal_commas) {}

    /// Returns how many values the line has.
    std::size_t read(const Line& line, Taps& taps) {
        constexpr std::string_view blanks = " \t\"";
        line_ = line;
        std::string text(line.text);
        for (std::size_t i = 0; decimal_commas_ && i < text.size(); ++i) {
            text[i] = is_tight_comma(line.text, i) ? '.' : text[i];
        }
        refuse_doubtful_quotes(text);
        refuse_doubtful_commas(text);
        const std::size_t before = taps.size();
        std::size_t spaced = 0;
        bool separated = true;
        bool missing = false;
        for (std::string_view rest = trimmed(text, blanks); !rest.empty(); rest = trimmed(rest, blanks)) {
            if (starts_with_one_of(rest, ",;")) {
                missing = missing || (separated && !(taps.size() == before && is_bracketed()));
                semicolons_in_brackets_ += rest[0] == ';' && is_bracketed() ? 1U : 0U;
                separated = true;
                rest.remove_prefix(1);
            } else if (!take_bracket(rest)) {
                if (missing) {
                    refuse("a value is missing before a separator");
                }
                if (++values_ > most_values) {
                    refuse(fmt::format("there are more values than the limit of {}", most_values));
                }
                taps.push_back(take_tap(rest, separated));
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

    void require_closed() const {
        if (is_bracketed()) {
            refuse("a bracket is not closed, so the list may have been cut short");
        }
    }

    void require_one_list() const {
        if ((semicolons_in_brackets_ > 0 && semicolons_in_brackets_ + 1 < values_) ||
            (inner_lists_ > 1 && inner_lists_ < values_) || outer_lists_ > 1) {
            refuse("the brackets hold several rows or lists, but taps are one");
        }
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const { refuse_line(name_, line_, "{}", cause); }

    // A spreadsheet quotes a cell that holds a comma, such as "1,250.75". A script writes a missing value as "".
    void refuse_doubtful_quotes(std::string_view text) const {
        bool quoted = false;
        for (std::size_t i = 0; i < text.size(); ++i) {
            quoted = quoted != (text[i] == '"');
            if (quoted && is_tight_comma(text, i)) {
                refuse("a value in quotes holds a comma, which may be one that groups thousands");
            }
        }
        if (text.find('"') != none && trimmed(text, " \t,;\"").empty()) {
            refuse("the quotes are empty, so a value is missing");
        }
    }

    // Where semicolons or tabs separate the values, a comma between digits is part of a number, as in 1.250,75.
    void refuse_doubtful_commas(std::string_view text) const {
        const bool has_other_separator = trimmed(text, " \t,;").find_first_of(";\t") != none;
        if (!has_other_separator || is_bracketed() || text.find_first_of("[{(") != none) {
            return;
        }
        for (std::size_t i = 0; i < text.size(); ++i) {
            if (is_tight_comma(text, i)) {
                refuse("both points and commas stand within numbers, so one of them may group thousands");
            }
        }
    }

    // A round bracket opens a list unless it holds one value: an accountant's negative number, or a complex one.
    static bool opens_list(std::string_view rest) {
        if (rest[0] != '(') {
            return rest[0] == '[' || rest[0] == '{';
        }
        const std::size_t next = rest.find_first_of("[()", 1);
        const std::string_view inside = rest.substr(0, next);
        return next == none || rest[next] != ')' || inside.find(", ") != none || std::ranges::count(inside, ',') > 1;
    }

    // MATLAB's transposition mark and its continuation mark go with the brackets.
    bool take_bracket(std::string_view& rest) {
        if (opens_list(rest)) {
            const bool only_wraps_a_list = depth_ > 0 && starts_with_one_of(rest.substr(1), "[{");
            (depth_ == 0 ? outer_lists_ : inner_lists_) += only_wraps_a_list ? 0U : 1U;
            ++depth_;
        } else if (starts_with_one_of(rest, "]})") && depth_ > 0) {
            --depth_;
        } else if (!(rest[0] == '\'' && outer_lists_ > 0) && !(rest == "..." && depth_ > 0)) {
            return false;
        }
        rest.remove_prefix(rest == "..." ? 3 : 1);
        return true;
    }

    std::complex<double> take_tap(std::string_view& rest, bool separated) {
        const std::string_view start = rest;
        const std::string_view word = rest.substr(0, rest.find_first_of(" \t,;]}\"", 1));
        const bool has_point = word.find('.') != none;
        const std::optional<Value> value = take_value(rest);
        if (value && !value->complex && has_point && rest.starts_with('f')) {
            rest.remove_prefix(1);
        }
        const bool ended = rest.empty() || starts_with_one_of(rest, " \t,;]})\"");
        // The 05 of 0,05 shows that the comma was a decimal comma.
        const std::string_view digits = trimmed(word, "+-");
        const bool has_leading_zero = separated && digits.size() > 1 && digits[0] == '0' && is_digit(digits[1]);
        if (!value || !ended || has_leading_zero || !std::isfinite(value->number.real() + value->number.imag())) {
            refuse(fmt::format("'{}' is not a finite number", shown(word)));
        }
        // NumPy pads the real part, but "1 -2j" outside its brackets may be one tap or two.
        const std::string_view whole = start.substr(0, start.size() - rest.size());
        const std::string_view imaginary = trimmed(whole.substr(std::min(whole.size(), word.size())));
        if (whole.find(' ') == word.size() && imaginary.size() > 1 && imaginary[1] != ' ' &&
            !(is_bracketed() && has_point)) {
            refuse("write a complex tap as 1+2j or as 1 + 2j, or put a comma between two taps");
        }
        return value->number;
    }

    const std::string& name_;
    bool decimal_commas_;
    Line line_;
    std::size_t values_ = 0;
    std::size_t depth_ = 0;
    std::size_t outer_lists_ = 0;
    std::size_t inner_lists_ = 0;
    std::size_t semicolons_in_brackets_ = 0;
};

}  // namespace

Taps values_of_list(std::span<const Line> lines, const std::string& name, bool decimal_commas) {
    ListReader reader(name, decimal_commas);
    Taps taps;
    std::size_t unmarked_lines = 0;  // Those with values that neither a bracket nor a final comma marks as a list.
    const Line* first_long_line = nullptr;
    for (const Line& line : lines) {
        const bool continued = reader.is_bracketed();
        const std::size_t count = reader.read(line, taps);
        const bool marked = continued || reader.is_bracketed() || (line.text.ends_with(',') && count > 1);
        unmarked_lines += count > 0 && !marked ? 1U : 0U;
        first_long_line = first_long_line == nullptr && count > 1 ? &line : first_long_line;
        if (unmarked_lines > 1 && first_long_line != nullptr) {
            refuse_line(name, *first_long_line,
                        "several values here and more lines look like a table, but taps are one column or one row. "
                        "Second-order sections go with --sections or the step iir");
        }
    }
    reader.require_closed();
    reader.require_one_list();
    return taps;
}

std::vector<Taps> rows_of_table(std::span<const Line> lines, const std::string& name, bool decimal_commas) {
    ListReader reader(name, decimal_commas);
    std::vector<Taps> rows;
    for (const Line& line : lines) {
        Taps row;
        if (reader.read(line, row) == 0) {
            continue;
        }
        if (!rows.empty() && row.size() != rows[0].size()) {
            refuse_line(name, line, "this row has {} values, but the first row has {}", row.size(), rows[0].size());
        }
        rows.push_back(std::move(row));
    }
    reader.require_closed();
    return rows;
}

}  // namespace tool
