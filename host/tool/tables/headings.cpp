#include "tool/tables/headings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "tool/numbers.hpp"
#include "tool/parsing/decimal_mark.hpp"
#include "tool/tables/names.hpp"
#include "tool/tables/rows.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

struct Heading {
    std::size_t number;
    std::string text;
    bool is_comment = false;
};

// Tabs and semicolons come first, since a comma may be a decimal comma.
char delimiter_of(std::string_view line) {
    std::vector<std::string_view> cells;
    for (const char delimiter : {'\t', ';', ','}) {
        split_cells(trimmed(line), delimiter, cells);
        if (cells.size() > 1) {
            return delimiter;
        }
    }
    return value_in_cell(trimmed(line)) ? ',' : ' ';
}

Cells cells_of(std::string_view line, char delimiter) {
    std::vector<std::string_view> views;
    split_cells(line, delimiter, views);
    Cells cells(views.size());
    std::ranges::transform(views, cells.begin(), unquoted_text);
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

bool is_number(const std::string& cell) { return value_in_cell(cell).has_value(); }

// With --time-column and --rate, the times may be in any form.
bool starts_with_a_value(Cells cells, const InputOptions& options) {
    if (options.rate_hz && options.time_column > 0U && options.time_column <= cells.size()) {
        cells[*options.time_column - 1].clear();
    }
    const auto first = std::ranges::find_if(cells, [](const std::string& cell) { return !cell.empty(); });
    return first != cells.end() && (is_number(*first) || clock_time_in_cell(*first) || is_date(*first));
}

// Unless told otherwise, pandas names the columns 0, 1, 2 and so on.
bool counts_from_zero(std::span<const std::string> cells) {
    return !cells.empty() &&
           std::ranges::all_of(cells, [n = 0](const std::string& cell) mutable { return cell == std::to_string(n++); });
}

// Above the index column's empty name, such numbers can only be names.
bool is_header_of_pandas(const Cells& cells) {
    return !cells.empty() && cells[0].empty() && counts_from_zero(std::span(cells).subspan(1));
}

void check_row_of_column_numbers(const OpenBytes& open, const TableTop& top, const std::string& name) {
    if (top.first_row_number > 1 || !counts_from_zero(top.first_row)) {
        return;
    }
    LineReader reader(open(), name, longest_table_line);
    reader.next();
    const std::optional<Line> second = reader.next();
    const auto has_point = [](const std::string& cell) { return cell.find('.') != none; };
    if (!second || second->text.empty() || !std::ranges::all_of(cells_of(second->text, top.delimiter), has_point)) {
        return;
    }
    // Signals often start with 0, or with 0 and 1.
    if (top.first_row.size() > 2) {
        refuse_line(name, {top.first_row_number, {}},
                    "the row may be samples, or the column numbers that pandas writes; write names, or decimal points");
    }
    notify("{}: line {} is read as samples; if it holds the column numbers of pandas, save with header=False", name,
           top.first_row_number);
}

// Tektronix's TDS oscilloscopes put their settings in three columns beside the first rows.
bool has_settings_beside_samples(const Cells& cells) {
    return cells.size() >= 5 && cells[0] == "Record Length" && is_number(cells[3]) && is_number(cells[4]);
}

// A cell in quotes may go on in the next line.
bool ends_within_quotes(std::string_view text) {
    const std::size_t quote = text.rfind('"');
    return std::ranges::count(text, '"') % 2 == 1 && (quote == 0 || starts_with_one_of(text.substr(quote - 1), ",;\t"));
}

// A row such as 0,5 may be one value or two. The header, the later rows or --channels must say which.
bool is_one_column_with_decimal_commas(LineReader& reader, const TableTop& top, const std::vector<Heading>& headings,
                                       const std::string& name, const InputOptions& options) {
    std::deque<std::string> texts{std::string(trimmed(top.first_row_text))};
    std::vector<Line> rows{{top.first_row_number, texts[0]}};
    const bool has_two_names = !headings.empty() && cells_of(headings.back().text, ',').size() == 2;
    const auto is_whole_or_pair = [](std::string_view row) {
        return row.find_first_of(".\"; \t") == none && std::ranges::count(row, ',') <= 1 && value_in_cell(row);
    };
    if (has_two_names || options.iq || !is_whole_or_pair(texts[0])) {
        return false;
    }
    if (texts[0].find(',') == none || options.channels) {
        return options.channels.value_or(1) == 1 && options.time_column.value_or(0) == 0;
    }
    bool are_all_pairs = true;
    for (std::optional<Line> line; rows.size() < most_heading_lines && (line = reader.next());) {
        if (holds_no_row(line->text, true)) {
            continue;
        }
        rows.push_back({line->number, texts.emplace_back(trimmed(line->text))});
        if (!is_whole_or_pair(texts.back())) {
            return false;
        }
        are_all_pairs = are_all_pairs && texts.back().find(',') != none;
    }
    const DecimalMark mark = decimal_mark_of(rows);
    // Unlike taps, two channels may well hold only 0 and 1.
    if (are_all_pairs && (mark.ambiguous != nullptr || (mark.rows_are_pairs && headings.empty()))) {
        wrong_usage("{}, line {}: '{}' may be one value with a decimal comma, or two values; give --channels 1 or 2",
                    name, rows[0].number, shown(rows[0].text));
    }
    return mark.is_comma;
}

// The last line above the samples could be a first row in which a value is mistyped or missing.
void require_heading(const std::vector<Heading>& headings, const TableTop& top, const std::string& name) {
    const auto last = std::find_if(headings.rbegin(), headings.rend(), [](const Heading& h) { return !h.is_comment; });
    if (last == headings.rend()) {
        return;
    }
    const Line line{last->number, last->text};
    const Cells cells = cells_of(line.text, top.delimiter);
    if (is_header_of_pandas(cells)) {
        return;
    }
    const std::size_t columns = top.first_row.size();
    const bool is_adjacent = last->number + 1 == top.first_row_number;
    const bool is_named = !cells.empty() && (time_name(cells[0]) || (is_index_name(cells[0]) && !cells[0].empty()));
    const bool has_numbers = std::ranges::any_of(cells, is_number);
    // "about 5" below a column's name is a value. "Channel 5" below a title is a name.
    const bool is_remarked_value = columns == 1 && cells.size() == 1 && top.first_row[0].find_first_of(".,") == none &&
                                   number_in(std::string_view(cells[0]).substr(cells[0].rfind(' ') + 1)) &&
                                   !lower_case(cells[0]).starts_with("ch");
    const bool may_be_row = cells.size() == columns && ((has_numbers && !is_named) || is_remarked_value) && is_adjacent;
    if (may_be_row || (std::ranges::none_of(cells, is_words) && (is_adjacent || cells.size() == columns))) {
        refuse_line(name, line, "'{}' is neither a row of numbers nor a row of names", shown(line.text));
    }
    if (is_adjacent && top.delimiter != ' ' && !has_numbers && cells.size() > 1 && cells.size() < columns) {
        refuse_line(name, line, "the header has {} names, but the row below has {} values", cells.size(), columns);
    }
}

// NumPy's savetxt writes the names as a comment.
std::vector<Cells> labels_in(const std::vector<Heading>& headings, const TableTop& top) {
    std::vector<Cells> labels;
    for (auto heading = headings.rbegin(); heading != headings.rend() && labels.size() < 3; ++heading) {
        Cells cells = cells_of(heading->text, top.delimiter);
        const bool is_row_of_units = labels.empty() && !cells.empty() && seconds_in_unit(cells[0]);
        const bool fits = cells.size() == top.first_row.size() || is_row_of_units ||
                          (cells.size() > top.first_row.size() && !heading->is_comment && top.delimiter != ' ');
        if (fits) {
            cells.resize(std::max(cells.size(), top.first_row.size()));
            labels.insert(labels.begin(), std::move(cells));
        } else if (!heading->is_comment && (!labels.empty() || heading != headings.rbegin())) {
            break;
        }
    }
    return labels;
}

// Reads up to the first row of samples, and adds every line before that row to `headings`.
std::optional<TableTop> find_first_row(LineReader& reader, std::vector<Heading>& headings,
                                       const InputOptions& options) {
    std::size_t bytes = 0;
    for (std::optional<Line> line;
         bytes <= 4 * longest_table_line && (line = reader.next()) && line->number <= most_heading_lines;) {
        const std::string text(trimmed(line->text, " "));
        bytes += text.size();
        if (!headings.empty() && ends_within_quotes(headings.back().text)) {
            headings.back() = {line->number, headings.back().text + ' ' + text};
            continue;
        }
        if (holds_no_row(text, false)) {
            if (!trimmed(text, "#%/ \t,;").empty()) {
                headings.push_back({line->number, std::string(trimmed(text, "#%/ ")), true});
            }
            continue;
        }
        TableTop top{delimiter_of(text), line->number, text};
        top.first_row = cells_of(text, top.delimiter);
        top.settings_columns = has_settings_beside_samples(top.first_row) ? 3 : 0;
        // A title such as "2024 results" starts with a number too.
        const bool is_title = top.delimiter == ' ' && std::ranges::any_of(top.first_row, is_words);
        const bool is_header = headings.empty() && is_header_of_pandas(top.first_row);
        if (top.settings_columns > 0 || (starts_with_a_value(top.first_row, options) && !is_title && !is_header)) {
            return top;
        }
        headings.push_back({line->number, text});
    }
    return std::nullopt;
}

}  // namespace

TableTop read_table_top(const OpenBytes& open, const std::string& name, const InputOptions& options) {
    LineReader reader(open(), name, longest_table_line);
    std::vector<Heading> headings;
    std::optional<TableTop> top = find_first_row(reader, headings, options);
    if (!top) {
        fail(
            "{} has no row that starts with a number, or with a time like 2024-01-31 12:00:00.5, in its first {} "
            "lines{}. If the first column has times in another form, give --time-column 1 and --rate",
            name, most_heading_lines,
            headings.empty() ? "" : fmt::format("; the last is '{}'", shown(headings.back().text)));
    }
    check_row_of_column_numbers(open, *top, name);
    if (top->delimiter == ',' && is_one_column_with_decimal_commas(reader, *top, headings, name, options)) {
        top->delimiter = ';';
        top->first_row = {fmt::format("{}", fmt::join(top->first_row, ","))};
    }
    require_heading(headings, *top, name);
    top->labels = labels_in(headings, *top);
    return *top;
}

}  // namespace tool
