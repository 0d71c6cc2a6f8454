#include "tool/tables/rows.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "tool/numbers.hpp"
#include "tool/parsing/decimal_mark.hpp"
#include "tool/signals.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

std::string_view content_of(std::string_view cell) {
    return cell.size() >= 2 && cell.front() == '"' && cell.back() == '"' ? trimmed(cell.substr(1, cell.size() - 2))
                                                                         : cell;
}

// Reads a field of digits and the mark that follows the field.
std::optional<int> take_field(std::string_view& text, std::size_t digits, std::string_view marks) {
    if (text.find_first_not_of(decimal_digits) != digits || marks.find(text[digits]) == none) {
        return std::nullopt;
    }
    const auto value = static_cast<int>(number_in(text.substr(0, digits)).value_or(0));
    text.remove_prefix(digits + 1);
    return value;
}

// The smallest or the largest step from one time to the next.
struct TimeStep {
    long double length;
    std::size_t line = 0;
};

}  // namespace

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
    long double days = 0;
    if (const std::optional<int> year = take_field(text, 4, "-/")) {
        const std::optional<int> month = take_field(text, 2, "-/");
        const std::optional<int> day = take_field(text, 2, "T ");
        const std::chrono::year_month_day date = std::chrono::year(*year) / month.value_or(0) / day.value_or(0);
        if (!date.ok()) {
            return std::nullopt;
        }
        days = static_cast<long double>(std::chrono::sys_days(date).time_since_epoch().count());
    }
    const std::optional<int> hours = take_field(text, text.find(':') == 1 ? 1 : 2, ":");
    const std::optional<int> minutes = take_field(text, 2, ":");
    // An offset from UTC moves every time alike.
    const std::optional<Value> seconds = value_in_cell(text.substr(0, text.find_first_of("+-")));
    if (!hours || !minutes || !seconds || seconds->complex) {
        return std::nullopt;
    }
    return ((days * 24 + *hours) * 60 + *minutes) * 60 + seconds->number.real();
}

bool holds_no_row(std::string_view line, bool among_rows) {
    const std::string_view text = trimmed(line, " \t,;");
    return text.empty() || (starts_with_one_of(trimmed(line), "#%/") && without_comment(text, among_rows).empty());
}

TableRows::TableRows(ReadBytes read, const std::string& name, TableLayout layout)
    : lines_(std::move(read), name, longest_table_line), name_(name), layout_(std::move(layout)) {}

bool TableRows::next() {
    while (const std::optional<Line> line = lines_.next()) {
        // A source that is stopped may leave half a row.
        if (line->number >= layout_.first_row && !holds_no_row(line->text, true) &&
            (lines_.line_was_ended() || !stop_requested())) {
            line_ = *line;
            read_row();
            return true;
        }
    }
    if (line_with_comma_ > 0 && commas_may_group_thousands_) {
        refuse_line(name_, {line_with_comma_, {}},
                    "the commas may be decimal or may group thousands; save the numbers with decimal points, and "
                    "without grouping");
    }
    return false;
}

void TableRows::refuse_cell(std::size_t column, std::string_view cause) const {
    refuse_line(name_, line_, "'{}' in column {} {}", shown(cells_[column]), column + 1, cause);
}

void TableRows::read_row() {
    split_cells(line_.text, layout_.delimiter, cells_);
    const std::size_t columns = layout_.roles.size();
    for (std::size_t column = columns; column < cells_.size(); ++column) {
        if (!content_of(cells_[column]).empty()) {
            refuse_cell(column, fmt::format("is beyond the {} columns of the first row", columns));
        }
    }
    cells_.resize(columns);
    for (std::size_t column = 0; column < columns; ++column) {
        const ColumnRole role = layout_.roles[column];
        if (role == ColumnRole::time) {
            const std::optional<long double> clock = clock_time_in_cell(cells_[column]);
            time_ = clock ? *clock : value_in(column).number.real();
            if (!std::isfinite(time_)) {
                refuse_cell(column, "is not a time");
            }
        } else if (role == ColumnRole::index) {
            const double index = value_in(column).number.real();
            if (index != std::exchange(index_, index).value_or(index - 1) + 1) {
                refuse_cell(
                    column,
                    "does not continue the count of rows. If the column holds samples, give --time-column none");
            }
        } else if (role == ColumnRole::text && value_in_cell(cells_[column])) {
            refuse_cell(column, fmt::format("is a number, but that column has none in line {}", layout_.first_row));
        }
    }
    frame_.clear();
    for (const std::size_t column : layout_.sample_columns) {
        const Value value = value_in(column);
        frame_.push_back(value.number.real());
        if (layout_.has_complex_cells) {
            frame_.push_back(value.number.imag());
        } else if (value.complex) {
            refuse_cell(column, "is complex, but the first row is real");
        }
    }
}

Value TableRows::value_in(std::size_t column) {
    const std::string_view text = content_of(cells_[column]);
    if (text.empty()) {
        refuse_line(name_, line_, "the value in column {} is missing", column + 1);
    }
    const std::optional<Value> value = value_in_cell(text);
    if (!value) {
        refuse_cell(column, "is not a number");
    }
    if (layout_.delimiter == ',' && column > 0 && text.size() > 1 && text[0] == '0' && is_digit(text[1])) {
        refuse_cell(column, "starts with a zero, so the comma before it may be a decimal comma");
    }
    check_decimal_mark(text);
    return *value;
}

// Where one number has a decimal comma, another's point may group thousands, and the other way round.
void TableRows::check_decimal_mark(std::string_view number) {
    if (number.find(',') != none) {
        line_with_comma_ = line_with_comma_ == 0 ? line_.number : line_with_comma_;
        commas_may_group_thousands_ = commas_may_group_thousands_ && may_group_thousands(number);
    } else if (line_with_point_ == 0 && number.find('.') != none) {
        line_with_point_ = line_.number;
    }
    if (line_with_comma_ > 0 && line_with_point_ > 0) {
        refuse_line(name_, line_,
                    "a number has a comma in line {}, and one has a point in line {}, so either may group thousands",
                    line_with_comma_, line_with_point_);
    }
}

TableExtent measure_table(const OpenBytes& open, const std::string& name, const TableLayout& layout,
                          const InputOptions& options) {
    TableExtent extent;
    long double first = 0;
    long double last = 0;
    TimeStep shortest{HUGE_VALL};
    TimeStep longest{-HUGE_VALL};
    for (TableRows rows(open(), name, layout); extent.rows < options.frames.value_or(UINT64_MAX) && rows.next();
         ++extent.rows) {
        const TimeStep step{rows.time() - std::exchange(last, rows.time()), rows.line().number};
        if (extent.rows == 0) {
            first = last;
            continue;
        }
        shortest = step.length < shortest.length ? step : shortest;
        longest = step.length > longest.length ? step : longest;
    }
    if (!layout.time_column || extent.rows < 2 || options.rate_hz) {
        return extent;
    }
    // Rounding the printed times varies the steps. A missing row doubles a step.
    constexpr long double most_variation = 1.6L;
    const long double mean = (last - first) / static_cast<long double>(extent.rows - 1);
    if (!(shortest.length > 0 && longest.length <= most_variation * shortest.length)) {
        const TimeStep& odd =
            shortest.length <= 0 || mean - shortest.length > longest.length - mean ? shortest : longest;
        refuse_line(name, {odd.line, {}},
                    "the time in column {} steps by {:.6g}, but by {:.6g} on average, so the samples are not evenly "
                    "spaced. If only the printed times are coarse, give --rate",
                    *layout.time_column + 1, static_cast<double>(odd.length), static_cast<double>(mean));
    }
    // Times without a unit are seconds, unless they step by 1 or more, as milliseconds and counts do.
    const bool may_be_seconds = !layout.unit_is_stated && mean < 1 - 1e-6L;
    if (layout.seconds_per_unit || may_be_seconds) {
        const auto uncertainty = static_cast<double>((longest.length - shortest.length) / (last - first));
        const double rate_hz = 1 / (static_cast<double>(mean) * layout.seconds_per_unit.value_or(1));
        extent.rate_hz =
            std::isnormal(rate_hz) ? std::optional(simplest_near(rate_hz, std::max(uncertainty, 1e-9))) : std::nullopt;
    }
    return extent;
}

}  // namespace tool
