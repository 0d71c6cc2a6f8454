#include "tool/parsing/decimal_mark.hpp"

#include <algorithm>
#include <cmath>

#include "tool/numbers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// What the values with a comma allow, apart from decimal commas.
struct OtherReadings {
    bool thousands = true;  // 1,000 and 2,500
    bool two_columns = true;
    bool has_large_whole_part = false;
    bool counts_up = true;  // A column of indices, as in 0,1 and 1,2 and 2,1
    bool list = false;      // 0,5, 0,25
};

// A whole number has no leading zero, no minus before 0, and no exponent.
bool is_pair_of_whole_numbers(std::string_view value) {
    const std::string_view second = value.substr(value.find(',') + 1);
    return value.find_first_not_of("0123456789,+-") == none && !value.starts_with("-0,") &&
           (second.size() == 1 || !second.starts_with('0'));
}

}  // namespace

bool is_tight_comma(std::string_view text, std::size_t at) {
    return text[at] == ',' && at > 0 && at + 1 < text.size() && is_digit(text[at - 1]) && is_digit(text[at + 1]);
}

bool may_group_thousands(std::string_view number, char mark) {
    const std::string_view digits = trimmed(number, "+-");
    const std::size_t at = digits.find(mark);
    return at >= 1 && at <= 3 && digits.size() - at == 4 && !digits.starts_with('0');
}

DecimalMark decimal_mark_of(std::span<const Line> lines) {
    constexpr std::string_view apart = " \t;\"[]{}()";
    const Line* example = nullptr;
    OtherReadings other;
    std::size_t values = 0;
    double first_whole = 0;
    for (const Line& line : lines) {
        other.list = other.list || line.text.find('[') != none;
        other.two_columns = other.two_columns && line.text.find('"') == none;
        for (std::string_view rest = trimmed(line.text, apart); !rest.empty(); rest = trimmed(rest, apart)) {
            const std::string_view field = rest.substr(0, rest.find_first_of(apart));
            rest.remove_prefix(field.size());
            const std::string_view value = trimmed(field, ",");
            if (value.empty()) {
                continue;
            }
            const std::size_t comma = value.find(',');
            const bool complex = value.ends_with('i') || value.ends_with('j');
            if (value.find('.') != none || std::ranges::count(value, ',') > (complex ? 2 : 1) ||
                (comma != none && !is_tight_comma(value, comma))) {
                return {};
            }
            std::string_view digits = value;
            const double whole = take_number(digits).value_or(0);
            first_whole = values == 0 ? whole : first_whole;
            example = comma != none && example == nullptr ? &line : example;
            other.thousands = other.thousands && (comma == none || may_group_thousands(value));
            other.two_columns = other.two_columns && comma != none && is_pair_of_whole_numbers(value);
            other.has_large_whole_part = other.has_large_whole_part || std::abs(whole) > 1;
            other.counts_up = other.counts_up && comma != none && whole == first_whole + static_cast<double>(values);
            other.list = other.list || (value.size() < field.size() && rest.find_first_not_of(" \t,") != none);
            ++values;
        }
    }
    // A first column of only 0, 1 and -1 is no filter, so such rows are not a table.
    const bool may_be_table = values == lines.size() &&
                              ((other.two_columns && other.has_large_whole_part) || (other.counts_up && values > 2));
    const bool is_ambiguous = values == 1 || other.list || other.thousands || may_be_table;
    return {example != nullptr, is_ambiguous ? example : nullptr, other.two_columns && values == lines.size()};
}

}  // namespace tool
