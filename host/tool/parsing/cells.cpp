#include "tool/parsing/cells.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "tool/numbers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

bool take_one_of(std::string_view& text, std::string_view letters) {
    const bool found = starts_with_one_of(text, letters);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

// An imaginary part with its sign, which spaces may set off as MATLAB and NumPy do.
std::optional<double> take_imaginary(std::string_view& text) {
    std::string_view rest = text.substr(std::min(text.size(), text.find_first_not_of(' ')));
    const double sign = rest.starts_with('-') ? -1 : 1;
    if (!take_one_of(rest, "+-")) {
        return std::nullopt;
    }
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(' ')));
    const std::optional<double> value = starts_with_one_of(rest, "+-") ? std::nullopt : take_number(rest);
    if (!value || !take_one_of(rest, "ij")) {
        return std::nullopt;
    }
    text = rest;
    return sign * *value;
}

bool is_non_ascii(char letter) { return static_cast<unsigned char>(letter) >= 0x80; }

// Such as O.5, l2 and x0.25.
bool is_mistyped_number(std::string_view lower) {
    const bool has_lookalikes =
        lower.find_first_not_of("oil0123456789.+-e ") == none && lower.find_first_of("0123456789.") != none;
    const bool has_stray_letter =
        lower.size() > 2 && (lower[1] == '.' || lower[1] == '0') && is_digit(lower.back()) && lower.find('.') != none;
    return has_lookalikes || has_stray_letter;
}

bool stands_for_a_value(std::string_view lower) {
    constexpr std::array<std::string_view, 10> placeholders{"nan",  "inf",  "infinity", "na", "n/a",
                                                            "null", "none", "o",        "l",  "pi"};
    return std::ranges::find(placeholders, lower) != placeholders.end();
}

bool ends_in_signed_or_fractional_number(std::string_view text) {
    const std::string_view word = text.substr(text.find_last_of(" =") + 1);
    std::string_view rest = word;
    return take_value(rest) && rest.find_first_not_of("f])}") == none && word.find_first_not_of(decimal_digits) != none;
}

}  // namespace

void split_cells(std::string_view row, char delimiter, std::vector<std::string_view>& cells) {
    cells.clear();
    std::size_t start = 0;
    bool quoted = false;
    for (std::size_t at = 0; at <= row.size(); ++at) {
        if (at < row.size() && (quoted || row[at] != delimiter)) {
            quoted = quoted != (row[at] == '"');
            continue;
        }
        const std::string_view cell = trimmed(row.substr(start, at - start));
        if (delimiter != ' ' || !cell.empty()) {
            cells.push_back(cell);
        }
        start = at + 1;
    }
}

std::optional<Value> take_value(std::string_view& text) {
    std::string_view rest = text;
    const bool enclosed = take_one_of(rest, "(");
    const std::optional<double> first = take_number(rest);
    if (!first) {
        return std::nullopt;
    }
    Value value{*first};
    if (take_one_of(rest, "ij")) {
        value = {{0, *first}, true};
    } else if (const auto second = enclosed && take_one_of(rest, ",") ? take_number(rest) : take_imaginary(rest)) {
        value = {{*first, *second}, true};
    }
    // A real number in round brackets may be an accountant's negative number.
    if (enclosed && !(value.complex && take_one_of(rest, ")"))) {
        return std::nullopt;
    }
    text = rest;
    return value;
}

bool is_words(std::string_view text) {
    const std::string lower = lower_case(trimmed(text, " \t\"'"));
    const std::size_t first = lower.find_first_not_of("+-.([{=~<> ");
    // Control characters, full-width digits and dashes are not letters.
    const bool is_symbol = (!lower.empty() && static_cast<unsigned char>(lower[0]) < ' ') ||
                           lower.starts_with("\xEF\xBC") || lower.starts_with("\xE2");
    const bool has_letter = std::ranges::any_of(lower, [](char c) { return is_letter(c) || is_non_ascii(c); });
    const bool is_symbol_and_number = first != none && is_non_ascii(lower[first]) && is_digit(lower.back()) &&
                                      lower.find_first_of(decimal_digits) <= first + 3;
    return first != none && has_letter && !is_digit(lower[first]) && lower[first] != '#' && !is_symbol &&
           !is_symbol_and_number && !stands_for_a_value(lower.substr(first)) && !is_mistyped_number(lower) &&
           !ends_in_signed_or_fractional_number(lower);
}

bool is_spreadsheet_error(std::string_view text, bool among_values) {
    const std::string_view cell = trimmed(text.substr(0, text.find_first_of(",;\t\"")));
    if (cell.size() < 2 || cell[0] != '#') {
        return false;
    }
    const std::string_view word = cell.substr(1);
    if (word.find_first_not_of('#') == none) {
        return true;
    }
    const auto is_capital = [](char letter) { return (letter >= 'A' && letter <= 'Z') || is_non_ascii(letter); };
    const auto may_follow = [&](char c) { return is_capital(c) || std::string_view("/0!?._").find(c) != none; };
    // These words for "not available" are the only errors without a punctuation mark.
    constexpr std::array<std::string_view, 5> unmarked{"NV", "NB", "ND", "YOK", "BRAK"};
    return is_capital(word[0]) && std::ranges::all_of(word, may_follow) &&
           (among_values || word.find_first_of("/!?") != none || std::ranges::count(unmarked, word) > 0);
}

std::string_view without_comment(std::string_view line, bool among_values) {
    for (std::size_t at = line.find_first_of("#%/"); at != none; at = line.find_first_of("#%/", at + 1)) {
        const std::string_view rest = line.substr(at);
        const std::string_view before = trimmed(line.substr(0, at), " ");
        const bool starts_cell = before.empty() || std::string_view(",;\t\"").find(before.back()) != none;
        const bool is_percentage =
            rest[0] == '%' && at > 0 && (is_digit(line[at - 1]) || trimmed(rest.substr(1), " \t,;\"").empty());
        if (is_percentage || is_spreadsheet_error(rest, among_values && starts_cell)) {
            break;
        }
        if (rest[0] != '/' || rest.starts_with("//")) {
            return trimmed(line.substr(0, at));
        }
    }
    return line;
}

}  // namespace tool
