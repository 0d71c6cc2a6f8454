// The top of a table of text: titles, column names and units, and the first row of samples.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tool/tables/layout.hpp"

namespace tool {

using Cells = std::vector<std::string>;

struct TableTop {
    char delimiter = ',';
    std::size_t first_row_number = 0;
    std::string first_row_text{};
    Cells first_row{};  ///< Without quotes, and without empty cells at the end.
    /// Up to three rows above the samples that have a cell for each column: names, and perhaps units.
    std::vector<Cells> labels{};
    /// How many columns hold an instrument's settings, to the left of the samples.
    std::size_t settings_columns = 0;
};

/// Refuses a line that may be a heading or may be a row with a mistyped value.
TableTop read_table_top(const OpenBytes& open, const std::string& name, const InputOptions& options);

}  // namespace tool
