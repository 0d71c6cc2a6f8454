// The rows of samples in a table of text.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/parsing/lines.hpp"
#include "tool/tables/layout.hpp"
#include "tool/tables/values.hpp"

namespace tool {

/// Whether a line is empty, holds only delimiters, or is a comment.
/// `among_rows` is true below the first row of samples, where #WORD is a spreadsheet's error and no comment.
bool holds_no_row(std::string_view line, bool among_rows);

/// A row that breaks the layout is refused with its line. No row is passed over, unless holds_no_row().
class TableRows {
public:
    TableRows(ReadBytes read, const std::string& name, TableLayout layout);

    /// Reads the next row. Returns false at the end.
    bool next();
    /// Whether a whole line has arrived, so that next() need not wait for a live source.
    [[nodiscard]] bool has_row() const { return lines_.has_line(); }

    /// Gives a notice of each thing that was read in the usual way, but that may have been meant otherwise.
    void report() const;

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
    long double time_ = -HUGE_VALL;
    std::optional<double> index_;
    std::size_t line_with_point_ = 0;
    std::size_t line_with_comma_ = 0;
    bool commas_may_group_thousands_ = true;
    bool points_may_group_thousands_ = true;
    std::size_t empty_line_ = 0;  ///< The first empty row that has come since the latest row of samples.
    std::size_t first_gap_line_ = 0;
};

}  // namespace tool
