// The rows of samples in a table of text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/parsing/cells.hpp"
#include "tool/parsing/lines.hpp"
#include "tool/tables/layout.hpp"

namespace tool {

/// Reads a real or complex number, which may be in quotes and may have a decimal comma.
std::optional<Value> value_in_cell(std::string_view cell);
/// Reads 12:30:00.5 or 2024-01-31T12:30:00.5 as seconds.
std::optional<long double> clock_time_in_cell(std::string_view cell);

/// Whether a line is empty, holds only delimiters, or is a comment.
bool holds_no_row(std::string_view line, bool among_rows);

/// A row that breaks the layout is refused with its line. No row is passed over, unless holds_no_row().
class TableRows {
public:
    TableRows(ReadBytes read, const std::string& name, TableLayout layout);

    /// Reads the next row. Returns false at the end.
    bool next();
    /// Whether next() may return without waiting for a live source.
    [[nodiscard]] bool has_row() const { return lines_.has_line(); }

    /// The row's samples. A complex cell gives two values.
    [[nodiscard]] const std::vector<double>& frame() const { return frame_; }
    [[nodiscard]] long double time() const { return time_; }
    [[nodiscard]] const Line& line() const { return line_; }

private:
    void read_row();
    Value value_in(std::size_t column);
    void check_decimal_mark(std::string_view number);
    [[noreturn]] void refuse_cell(std::size_t column, std::string_view cause) const;

    LineReader lines_;
    std::string name_;
    TableLayout layout_;
    Line line_;
    std::vector<std::string_view> cells_;
    std::vector<double> frame_;
    long double time_ = 0;
    std::optional<double> index_;
    std::size_t line_with_point_ = 0;
    std::size_t line_with_comma_ = 0;
    bool commas_may_group_thousands_ = true;
};

struct TableExtent {
    std::uint64_t rows = 0;
    std::optional<double> rate_hz{};
};

/// Reads all the rows. If the rate is to come from the time column, refuses times that are not evenly spaced.
TableExtent measure_table(const OpenBytes& open, const std::string& name, const TableLayout& layout,
                          const InputOptions& options);

}  // namespace tool
