// The values of a list, which brackets may enclose, and which commas, semicolons, blanks or line ends separate.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tool/parsing/lines.hpp"
#include "tool/taps/taps.hpp"

namespace tool {

/// Every line must hold only values. Refuses a table, a missing value and a mistyped value.
Taps values_of_list(std::span<const Line> lines, const std::string& name, bool decimal_commas = false);

/// Returns the values of each line that has any. Refuses rows of unequal length.
std::vector<Taps> rows_of_table(std::span<const Line> lines, const std::string& name, bool decimal_commas = false);

}  // namespace tool
