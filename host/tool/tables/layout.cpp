// Gives each column of a table its role, by the column's name or by the user's options.
#include "tool/tables/layout.hpp"

#include <algorithm>
#include <cmath>

#include "tool/failure.hpp"
#include "tool/numbers.hpp"
#include "tool/tables/headings.hpp"
#include "tool/tables/names.hpp"
#include "tool/tables/rows.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// The names are in the lowest row that names time, I or Q. Without such a row, they are above a row of units.
std::size_t row_of_names(const std::vector<Cells>& labels) {
    const auto is_telling = [](const std::string& cell) {
        return part_name(cell) || (time_name(cell) && !seconds_in_unit(cell));
    };
    const auto is_clock = [](const std::string& cell) { return clock_time_in_cell(cell).has_value(); };
    const auto is_unit = [](const std::string& cell) {
        return starts_with_one_of(cell, "([") || seconds_in_unit(cell) || lower_case(cell) == "sequence";
    };
    for (std::size_t row = labels.size(); row-- > 0;) {
        if (std::ranges::any_of(labels[row], is_telling) && std::ranges::none_of(labels[row], is_clock)) {
            return row;
        }
    }
    // Above "Second,Volt" there may be only an instrument's settings.
    const bool has_units = labels.size() > 1 && std::ranges::any_of(labels.back(), is_unit) &&
                           !(labels.back().size() == 2 && time_name(labels.back()[0]));
    return labels.size() - (has_units ? 2 : 1);
}

void set_time_column(TableLayout& layout, const TableTop& top, std::size_t column) {
    layout.roles[column] = ColumnRole::time;
    layout.time_column = column;
    if (const std::optional<TimeName> named = layout.names.empty() ? std::nullopt : time_name(layout.names[column])) {
        layout.seconds_per_unit = named->seconds_per_unit;
        layout.unit_is_stated = named->has_unit;
    }
    for (std::size_t row = top.labels.empty() ? 0 : row_of_names(top.labels) + 1; row < top.labels.size(); ++row) {
        const std::string& unit = top.labels[row][column];
        layout.seconds_per_unit = layout.seconds_per_unit ? layout.seconds_per_unit : seconds_in_unit(unit);
        layout.unit_is_stated = layout.unit_is_stated || !unit.empty();
    }
    if (clock_time_in_cell(top.first_row[column])) {
        layout.seconds_per_unit = 1;
    }
}

// A name such as "n" or "sample" means a count only in the first column.
bool is_count_of_rows(const TableLayout& layout, const TableTop& top, std::size_t column) {
    const std::string name = lower_case(layout.names[column]);
    const bool is_named = column == 0 ? is_index_name(name) || is_index_name(top.labels.back()[0])
                                      : name == "index" || name == "record" || name == "unnamed: 0";
    return is_named && top.first_row[column].find_first_not_of(decimal_digits) == none;
}

void find_time_and_index(TableLayout& layout, const TableTop& top) {
    const std::size_t columns = top.first_row.size();
    for (std::size_t column = top.settings_columns; column < columns && columns > 1; ++column) {
        const std::string& cell = top.first_row[column];
        const bool has_name = !layout.names.empty() && layout.roles[column] == ColumnRole::samples;
        const bool is_time = clock_time_in_cell(cell) || (top.settings_columns > 0 && column == top.settings_columns) ||
                             (has_name && time_name(layout.names[column]) && !is_date(cell));
        if (is_time && !layout.time_column) {
            set_time_column(layout, top, column);
        } else if (is_time || is_date(cell)) {
            layout.roles[column] = ColumnRole::ignored;
        } else if (has_name && is_count_of_rows(layout, top, column)) {
            layout.roles[column] = layout.has_index ? ColumnRole::ignored : ColumnRole::index;
            layout.has_index = true;
        }
    }
}

// Rigol's oscilloscopes name "Increment" in the first row, to the right of the channels, and give it in the second.
std::optional<double> increment_in(const std::vector<Cells>& labels) {
    const bool is_stated =
        labels.size() >= 2 && labels.end()[-2].back() == "Increment" && labels.end()[-2].size() == labels.back().size();
    const double interval = is_stated ? number_in(labels.back().back()).value_or(0) : 0;
    return std::isnormal(interval) && interval > 0 ? std::optional(interval) : std::nullopt;
}

// Beside other columns, I and Q may be a current and a reactive power, so the user must say which.
void pair_parts(TableLayout& layout, const std::string& name, const InputOptions& options) {
    std::vector<std::size_t> paired;
    std::vector<std::pair<PartName, std::size_t>> imaginary_parts;
    for (const std::size_t column : layout.sample_columns) {
        if (const std::optional<PartName> part = part_name(layout.names[column]); part && part->is_imaginary) {
            imaginary_parts.emplace_back(*part, column);
        }
    }
    for (const std::size_t column : layout.sample_columns) {
        const std::optional<PartName> part = part_name(layout.names[column]);
        const auto partner = std::ranges::find_if(imaginary_parts, [&](const auto& other) {
            return part && !part->is_imaginary && other.first.signal == part->signal;
        });
        if (partner != imaginary_parts.end()) {
            paired.insert(paired.end(), {column, partner->second});
            imaginary_parts.erase(partner);
        }
    }
    const std::size_t columns = layout.sample_columns.size();
    if (paired.empty() || (options.channels == columns && !options.iq)) {
        return;
    }
    if (paired.size() < columns && !options.iq) {
        wrong_usage(
            "{} has other columns of numbers beside I and Q. Give --iq to take only I and Q, or --channels {} to "
            "take every column as a real channel",
            name, columns);
    }
    layout.sample_columns = paired;
    layout.has_iq_columns = true;
}

void assign_roles(TableLayout& layout, const TableTop& top, const std::string& name, const InputOptions& options) {
    const std::size_t columns = top.first_row.size();
    for (std::size_t column = 0; column < columns; ++column) {
        const std::string& cell = top.first_row[column];
        const bool has_name = !layout.names.empty() && !layout.names[column].empty();
        const bool is_text = has_name ? is_words(cell) && !value_in_cell(cell) : cell.empty();
        layout.roles.push_back(column < top.settings_columns ? ColumnRole::ignored
                               : is_text                     ? ColumnRole::text
                                                             : ColumnRole::samples);
    }
    // A named column that is empty in the first row may be a column of notes.
    if (!top.labels.empty() && !layout.stated_interval_s) {
        layout.roles.resize(std::max(columns, top.labels.back().size()), ColumnRole::text);
    }
    if (options.time_column > columns) {
        wrong_usage("--time-column is {}, but {} has {} columns", *options.time_column, name, columns);
    }
    if (options.time_column > 0U && options.rate_hz) {
        layout.roles[*options.time_column - 1] = ColumnRole::ignored;
    } else if (options.time_column > 0U) {
        set_time_column(layout, top, *options.time_column - 1);
    } else if (!options.time_column) {
        find_time_and_index(layout, top);
    }
}

void report_text_columns(const TableLayout& layout, const TableTop& top, const std::string& name) {
    for (std::size_t column = 0; !top.labels.empty() && column < layout.roles.size(); ++column) {
        if (layout.roles[column] == ColumnRole::text && !top.labels.back()[column].empty()) {
            notify("{}: the column '{}' has no number in line {}, and is left out", name,
                   shown(top.labels.back()[column]), layout.first_row);
        }
    }
}

// Times or indices under an unknown name, or under no name, must not become a channel.
void require_no_ramp(const OpenBytes& open, const std::string& name, const TableLayout& layout) {
    TableRows rows(open(), name, layout);
    std::size_t count = 0;
    double previous = 0;
    double first_step = 0;
    for (; count < most_heading_lines && rows.next(); ++count) {
        const double step = rows.frame()[0] - std::exchange(previous, rows.frame()[0]);
        first_step = count == 1 ? step : first_step;
        if (count > 0 && !(step > 0 && std::abs(step - first_step) <= first_step / 2)) {
            return;
        }
    }
    if (count > 2) {
        wrong_usage("column {1} of {0} rises evenly, and so may be time. Give --time-column {1}, or --time-column none",
                    name, layout.sample_columns[0] + 1);
    }
}

}  // namespace

TableLayout read_table_layout(const OpenBytes& open, const std::string& name, const InputOptions& options) {
    const TableTop top = read_table_top(open, name, options);
    const std::size_t columns = top.first_row.size();
    if (columns > max_channels) {
        fail("{} has {} columns, but the limit is {}; put each sample in a row of its own", name, columns,
             max_channels);
    }
    TableLayout layout{.delimiter = top.delimiter,
                       .first_row = top.first_row_number,

                       .stated_interval_s = increment_in(top.labels)};
    if (!top.labels.empty()) {
        layout.names = top.labels[row_of_names(top.labels)];
        layout.names.resize(columns);
    }
    assign_roles(layout, top, name, options);
    for (std::size_t column = 0; column < columns; ++column) {
        if (layout.roles[column] == ColumnRole::samples) {
            layout.sample_columns.push_back(column);
            const std::optional<Value> value = value_in_cell(top.first_row[column]);
            layout.has_complex_cells = layout.has_complex_cells || (value && value->complex);
        }
    }
    if (layout.sample_columns.empty()) {
        fail("{}, line {}: there is no column of samples", name, layout.first_row);
    }
    report_text_columns(layout, top, name);
    if (!layout.names.empty() && !layout.has_complex_cells) {
        pair_parts(layout, name, options);
    }
    const bool is_named_channel = !layout.names.empty() && lower_case(layout.names[0]).starts_with("ch");
    const bool is_one_pair = options.iq && layout.sample_columns.size() == 2;
    if (layout.sample_columns.size() > 1 && !layout.has_index && !layout.time_column && !options.time_column &&
        !layout.has_iq_columns && !is_named_channel && !is_one_pair) {
        require_no_ramp(open, name, layout);
    }
    return layout;
}

}  // namespace tool
