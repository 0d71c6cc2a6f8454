// What a column's name says about the column.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tool {

struct TimeName {
    std::optional<double> seconds_per_unit;  ///< Unset if the unit is unknown.
    bool has_unit = false;
};

/// Reads names such as "Time (ms)", "t/s", "time_us", "Second" and "x-axis".
std::optional<TimeName> time_name(std::string_view name);
/// Reads a cell of a row of units, such as "(ms)" or "second".
std::optional<double> seconds_in_unit(std::string_view unit);

bool is_index_name(std::string_view name);

struct PartName {
    bool is_imaginary = false;
    std::string signal;  ///< The rest of the name, which the two parts of one signal share.
};

/// Reads names such as "I", "Q_1", "re", "Imag (V)" and "ch0_real".
std::optional<PartName> part_name(std::string_view name);

/// Removes a cell's quotes, and the apostrophe with which a spreadsheet marks text.
std::string unquoted_text(std::string_view cell);
/// Returns a cell that a spreadsheet shows as this text, and never takes for a formula.
std::string as_text_cell(std::string_view text);

}  // namespace tool
