#include "tool/tables/rows.hpp"

#include <algorithm>
#include <cmath>

#include "tool/parsing/decimal_mark.hpp"
#include "tool/signals.hpp"
#include "tool/text.hpp"

namespace tool {

bool holds_no_row(std::string_view line, bool among_rows) {
    const std::string_view text = trimmed(line, " \t,;");
    return text.empty() || (starts_with_one_of(trimmed(line), "#%/") && without_comment(text, among_rows).empty());
}

TableRows::TableRows(ReadBytes read, const std::string& name, TableLayout layout)
    : lines_(std::move(read), name, longest_table_line), name_(name), layout_(std::move(layout)) {}

bool TableRows::next() {
    while (const std::optional<Line> line = lines_.next()) {
        // A source that is stopped may leave half a row.
        if (line->number < layout_.first_row || (!lines_.line_was_ended() && stop_requested())) {
            continue;
        }
        if (!holds_no_row(line->text, true)) {
            first_gap_line_ = first_gap_line_ == 0 ? empty_line_ : first_gap_line_;
            line_ = *line;
            read_row();
            return true;
        }
        if (empty_line_ == 0 && trimmed(line->text, " \t,;").empty()) {
            empty_line_ = line->number;
        }
    }
    if (line_with_comma_ > 0 && commas_may_group_thousands_) {
        refuse_line(name_, {line_with_comma_, {}},
                    "the commas may be decimal or may group thousands; save the numbers with decimal points, and "
                    "without grouping");
    }
    return false;
}

// A column of times or a count of rows would have shown a missing sample.
void TableRows::report() const {
    if (first_gap_line_ > 0 && !layout_.time_column && !layout_.has_index) {
        notify("{}: line {} is empty, and counts as no sample; if a sample is missing there, the later ones are early",
               name_, first_gap_line_);
    }
    if (layout_.delimiter == ';' && line_with_point_ > 0 && points_may_group_thousands_) {
        notify("{}: the points, as in line {}, are read as decimal points, although they could group thousands", name_,
               line_with_point_);
    }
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
            const long double before = std::exchange(time_, clock ? *clock : value_in(column).number.real());
            if (!std::isfinite(time_)) {
                refuse_cell(column, "is not a time");
            }
            if (time_ < before) {
                refuse_cell(column,
                            "is earlier than the time before it. If the column holds samples, give --time-column none");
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
    } else if (number.find('.') != none) {
        line_with_point_ = line_with_point_ == 0 ? line_.number : line_with_point_;
        points_may_group_thousands_ = points_may_group_thousands_ && may_group_thousands(number, '.');
    }
    if (line_with_comma_ > 0 && line_with_point_ > 0) {
        refuse_line(name_, line_,
                    "a number has a comma in line {}, and one has a point in line {}, so either may group thousands",
                    line_with_comma_, line_with_point_);
    }
}

}  // namespace tool
