#include "tool/tables/values.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "tool/numbers.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// Reads a field of digits and the mark that follows the field.
std::optional<int> take_field(std::string_view& text, std::size_t digits, std::string_view marks) {
    if (text.find_first_not_of(decimal_digits) != digits || marks.find(text[digits]) == none) {
        return std::nullopt;
    }
    const auto value = static_cast<int>(number_in(text.substr(0, digits)).value_or(0));
    text.remove_prefix(digits + 1);
    return value;
}

// Reads a date or a count of days, with the mark that follows. Returns 0 if the text starts with neither.
std::optional<long double> take_days(std::string_view& text) {
    constexpr std::string_view unit = " days ";
    if (const std::size_t end = text.find(unit); end != none) {
        const std::optional<double> days = number_in(text.substr(0, end));
        text.remove_prefix(end + unit.size());
        return days;
    }
    const std::optional<int> year = take_field(text, 4, "-/");
    if (!year) {
        return 0;
    }
    const std::optional<int> month = take_field(text, 2, "-/");
    const std::optional<int> day = take_field(text, 2, "T ");
    const std::chrono::year_month_day date = std::chrono::year(*year) / month.value_or(0) / day.value_or(0);
    if (!date.ok()) {
        return std::nullopt;
    }
    return static_cast<long double>(std::chrono::sys_days(date).time_since_epoch().count());
}

}  // namespace

std::string_view content_of(std::string_view cell) {
    return cell.size() >= 2 && cell.front() == '"' && cell.back() == '"' ? trimmed(cell.substr(1, cell.size() - 2))
                                                                         : cell;
}

std::optional<Value> value_in_cell(std::string_view cell) {
    constexpr std::size_t longest_number = 128;
    std::string_view text = content_of(cell);
    std::array<char, longest_number> with_points{};
    if (text.find(',') != none) {
        if (text.size() > longest_number || text.starts_with('(')) {
            return std::nullopt;
        }
        std::ranges::replace_copy(text, with_points.begin(), ',', '.');
        text = {with_points.data(), text.size()};
    }
    const std::optional<Value> value = take_value(text);
    return text.empty() ? value : std::nullopt;
}

std::optional<long double> clock_time_in_cell(std::string_view cell) {
    std::string_view text = trimmed(content_of(cell), "Z");
    if (text.ends_with(" sec")) {
        return number_in(text.substr(0, text.rfind(' ')));
    }
    if (text.find(':') == none) {
        return std::nullopt;
    }
    const std::optional<long double> days = take_days(text);
    const std::optional<int> hours = take_field(text, text.find(':') == 1 ? 1 : 2, ":");
    const std::optional<int> minutes = take_field(text, 2, ":");
    // An offset from UTC moves every time alike.
    const std::optional<Value> seconds = value_in_cell(text.substr(0, text.find_first_of("+-")));
    if (!days || !hours || !minutes || !seconds || seconds->complex) {
        return std::nullopt;
    }
    return ((*days * 24 + *hours) * 60 + *minutes) * 60 + seconds->number.real();
}

bool is_date(std::string_view cell) {
    return content_of(cell).size() == 10 && clock_time_in_cell(std::string(content_of(cell)) + "T00:00:00");
}

}  // namespace tool
