// The layout of a table of samples, as an oscilloscope, a spreadsheet or a script saves it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tool/input_file.hpp"
#include "tool/recordings/recording.hpp"

namespace tool {

/// The limits of a table. The number of rows has no limit.
inline constexpr std::size_t longest_table_line = 4 << 20;
inline constexpr std::size_t most_heading_lines = 1000;

enum class ColumnRole {
    samples,
    time,
    index,    ///< Counts the rows.
    text,     ///< Notes or labels, in which a number is an error.
    ignored,  ///< Not read at all.
};

struct TableLayout {
    char delimiter = ',';
    std::size_t first_row = 0;  ///< The number of the first line that holds samples.
    std::vector<ColumnRole> roles{};
    /// The columns of samples in the order of a frame, in which I comes before Q.
    std::vector<std::size_t> sample_columns{};
    std::vector<std::string> names{};  ///< One for each column, or none.
    bool has_index = false;
    bool has_iq_columns = false;
    bool has_complex_cells = false;
    std::optional<std::size_t> time_column{};
    std::optional<double> seconds_per_unit{};  ///< The time column's unit.
    bool unit_is_stated = false;
    std::optional<double> stated_interval_s{};  ///< From a Rigol oscilloscope's header.
};

/// Each call returns a function that reads the table from its first byte.
using OpenBytes = std::function<ReadBytes()>;

/// Reads the titles, the column names and the first rows. Refuses a layout that has two readings.
TableLayout read_table_layout(const OpenBytes& open, const std::string& name, const InputOptions& options);

}  // namespace tool
