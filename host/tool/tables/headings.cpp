#include "tool/tables/headings.hpp"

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

bool starts_with_a_value(const Cells& cells) {
    const auto first = std::ranges::find_if(cells, [](const std::string& cell) { return !cell.empty(); });
    return first != cells.end() && (is_number(*first) || clock_time_in_cell(*first));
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
bool is_one_column_with_decimal_commas(LineReader& reader, const Line& first, const std::vector<Heading>& headings,
                                       const std::string& name, const InputOptions& options) {
    std::deque<std::string> texts{std::string(trimmed(first.text))};
    std::vector<Line> rows{{first.number, texts[0]}};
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
    if (mark.ambiguous != nullptr && are_all_pairs) {
        wrong_usage("{}, line {}: '{}' may be one value with a decimal comma, or two values; give --channels 1 or 2",
                    name, mark.ambiguous->number, shown(mark.ambiguous->text));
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
    for (auto heading = headings.rbegin(); heading != headings.rend() && labels.size() < 2; ++heading) {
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

}  // namespace

TableTop read_table_top(const OpenBytes& open, const std::string& name, const InputOptions& options) {
    LineReader reader(open(), name, longest_table_line);
    std::vector<Heading> headings;
    std::size_t heading_bytes = 0;
    while (const std::optional<Line> line = reader.next()) {
        const std::string_view text = trimmed(line->text, " ");
        heading_bytes += text.size();
        if (!headings.empty() && ends_within_quotes(headings.back().text)) {
            headings.back() = {line->number, headings.back().text + ' ' + std::string(text)};
        } else if (holds_no_row(text, false)) {
            if (const std::string_view comment = trimmed(text, "#%/ \t,;"); !comment.empty()) {
                headings.push_back({line->number, std::string(trimmed(text, "#%/ ")), true});
            }
        } else {
            TableTop top{delimiter_of(text), line->number};
            top.first_row = cells_of(text, top.delimiter);
            top.settings_columns = has_settings_beside_samples(top.first_row) ? 3 : 0;
            // A title such as "2024 results" starts with a number too.
            const bool is_prose = top.delimiter == ' ' && std::ranges::any_of(top.first_row, is_words);
            if (top.settings_columns == 0 && (!starts_with_a_value(top.first_row) || is_prose)) {
                headings.push_back({line->number, std::string(text)});
            } else {
                if (top.delimiter == ',' && is_one_column_with_decimal_commas(reader, *line, headings, name, options)) {
                    top.delimiter = ';';
                    top.first_row = {top.first_row.size() == 1 ? top.first_row[0]
                                                               : top.first_row[0] + ',' + top.first_row[1]};
                }
                require_heading(headings, top, name);
                top.labels = labels_in(headings, top);
                return top;
            }
        }
        if (line->number >= most_heading_lines || heading_bytes > 4 * longest_table_line) {
            break;
        }
    }
    fail("{} has no row that starts with a number in its first {} lines", name, most_heading_lines);
}

}  // namespace tool
