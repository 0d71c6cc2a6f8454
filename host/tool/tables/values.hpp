// The numbers, times and dates in the cells of a table.
#pragma once

#include <optional>
#include <string_view>

#include "tool/parsing/cells.hpp"

namespace tool {

/// Returns the cell without its quotes.
std::string_view content_of(std::string_view cell);

/// Reads a real or complex number, which may be in quotes and may have a decimal comma.
std::optional<Value> value_in_cell(std::string_view cell);

/// Reads a time as seconds: 12:30:00.5, 2024-01-31T12:30:00.5, pandas' "0 days 00:00:01" or MATLAB's "0.5 sec".
std::optional<long double> clock_time_in_cell(std::string_view cell);

/// Whether the cell is a date such as 2024-01-31, with no time of day.
bool is_date(std::string_view cell);

}  // namespace tool
