// The text that filter designers and measuring programs export.
#include <algorithm>
#include <map>

#include "tool/numbers.hpp"
#include "tool/parsing/cells.hpp"
#include "tool/parsing/decimal_mark.hpp"
#include "tool/taps/forms.hpp"
#include "tool/taps/list.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

template <class Predicate>
const Line* find_line(const TapText& text, const Predicate& predicate) {
    const auto found = std::ranges::find_if(text.lines, [&](const Line& line) { return predicate(line.text); });
    return found == text.lines.end() ? nullptr : &*found;
}

// The lines without their comments. A line that is all comment is left out.
std::vector<Line> uncommented(std::span<const Line> lines) {
    std::vector<Line> kept;
    for (const Line& line : lines) {
        if (const std::string_view text = without_comment(line.text, !kept.empty()); !text.empty()) {
            kept.push_back({line.number, text});
        }
    }
    return kept;
}

// MATLAB's scale values come before each section, and after the last. The product is all that changes the response.
Sections scaled(Sections sections, const Taps& scale_values) {
    for (std::size_t i = 0; i < scale_values.size() && !sections.empty(); ++i) {
        clsignal::Section& section = sections[std::min(i, sections.size() - 1)];
        for (double& coefficient : std::span(section).first(3)) {
            coefficient *= scale_values[i].real();
        }
    }
    return sections;
}

}  // namespace

// MATLAB's .fcf has comments, and headings that are each followed by values.
std::optional<Filter> read_fcf(const TapText& text) {
    const auto heading_of = [](std::string_view line) { return line.ends_with(':') ? lower_case(line) : ""; };
    const Line* first = find_line(text, [&](std::string_view line) {
        return heading_of(line) == "numerator:" || heading_of(line) == "denominator:" ||
               heading_of(line) == "sos matrix:";
    });
    if (first == nullptr) {
        return std::nullopt;
    }
    const Line* coding =
        find_line(text, [](std::string_view line) { return line.starts_with("% Coefficient Format:"); });
    if (coding != nullptr && !coding->text.ends_with("Decimal")) {
        refuse_line(text.name, *coding, "'{}' cannot be read; export the coefficients as Decimal", shown(coding->text));
    }
    std::map<std::string, std::vector<Line>> parts;
    std::vector<Line>* part = nullptr;
    for (const Line& line : uncommented(text.lines)) {
        const std::string heading = heading_of(line.text);
        if (heading.empty() && part != nullptr) {
            part->push_back(line);
            continue;
        }
        const bool of_sections = heading == "sos matrix:" || heading == "scale values:";
        const bool of_polynomials = heading == "numerator:" || heading == "denominator:";
        if (parts.contains(heading) || !(heading_of(first->text) == "sos matrix:" ? of_sections : of_polynomials)) {
            refuse_line(
                text.name, line,
                "'{}' does not belong here: the file must hold one numerator and denominator, or one SOS matrix",
                shown(line.text));
        }
        part = &parts[heading];
    }
    if (parts.contains("sos matrix:")) {
        const Sections sections = as_sections(rows_of_table(parts["sos matrix:"], text.name), text.name);
        return Filter{.sections = scaled(sections, values_of_list(parts["scale values:"], text.name))};
    }
    const Taps denominator =
        parts.contains("denominator:") ? values_of_list(parts["denominator:"], text.name) : Taps{1};
    return from_polynomials(values_of_list(parts["numerator:"], text.name), denominator, text.name, *first);
}

// Room EQ Wizard's impulse response has a header of comments and of "VALUE // name", which "* Data start" ends.
std::optional<Filter> read_rew(const TapText& text) {
    const Line* start =
        find_line(text, [](std::string_view line) { return lower_case(line).starts_with("* data start"); });
    if (start == nullptr) {
        return std::nullopt;
    }
    const std::span<const Line> data(start + 1, text.lines.data() + text.lines.size());
    Filter filter{{values_of_list(data, text.name, decimal_mark_of(data).is_comma)}};
    for (const Line& line : std::span(text.lines.data(), start)) {
        const std::size_t slashes = line.text.find("//");
        if (line.text.starts_with('*')) {
            continue;
        }
        std::string digits(trimmed(line.text.substr(0, slashes)));
        std::ranges::replace(digits, ',', '.');
        const std::optional<double> value = number_in(digits);
        if (slashes == none || !value) {
            refuse_line(text.name, line, "'{}' is not a line of REW's header", shown(line.text));
        }
        const std::string field = lower_case(line.text.substr(slashes));
        if (field.find("length") != none && *value != static_cast<double>(filter.responses[0].size())) {
            refuse_line(text.name, line, "the length is {}, but the file has {} values", *value,
                        filter.responses[0].size());
        }
        if (field.find("interval") != none && *value > 0) {
            filter.rate_hz = simplest_near(1 / *value, 1e-6);
        }
    }
    return filter;
}

// Octave describes each saved variable in comment lines.
std::optional<Filter> read_octave(const TapText& text) {
    const Line* variable = find_line(text, [](std::string_view line) { return line.starts_with("# name: "); });
    if (variable == nullptr || !find_line(text, [](std::string_view line) { return line.starts_with("# type: "); })) {
        return std::nullopt;
    }
    std::vector<double> lengths;
    for (const Line& line : text.lines) {
        if (line.text.starts_with("# rows: ") || line.text.starts_with("# columns: ")) {
            lengths.push_back(number_in(line.text.substr(line.text.rfind(' ') + 1)).value_or(0));
        }
        const bool other_variable = line.text.starts_with("# name: ") && &line != variable;
        const bool other_type =
            line.text.starts_with("# type: ") && line.text.find("matrix") == none && line.text.find("scalar") == none;
        const bool other_form = line.text.starts_with("# ndims: ") || line.text.starts_with("# nnz: ");
        if (other_variable || other_type || other_form ||
            std::ranges::count_if(lengths, [](double n) { return n != 1; }) > 1) {
            refuse_line(text.name, line, "Octave's file must hold one plain vector, but has '{}'", shown(line.text));
        }
    }
    const Taps taps = values_of_list(uncommented(text.lines), text.name);
    if (lengths.size() == 2 && lengths[0] * lengths[1] != static_cast<double>(taps.size())) {
        refuse_line(text.name, *variable, "the vector has {} values, but the file has {}", lengths[0] * lengths[1],
                    taps.size());
    }
    return Filter{{taps}};
}

// GNU Radio's filter designer saves rows of a key and its values. The taps, or b and a, are such rows too.
std::optional<Filter> read_gnu_radio(const TapText& text) {
    constexpr std::string_view filling = " \t,;\"";
    const auto key_of = [&](std::string_view line) {
        const std::string_view start = trimmed(line, filling);
        return start.substr(0, start.find_first_of(filling));
    };
    const auto values_in = [&](const Line& line) {
        const std::size_t separator = line.text.find_first_of(",;\t");
        return Line{line.number, separator == none ? "" : line.text.substr(separator + 1)};
    };
    const Line* first = find_line(text, [&](std::string_view line) {
        const std::string_view value = trimmed(values_in({0, line}).text, filling);
        const std::string_view first_cell = trimmed(line.substr(0, line.find_first_of(",;\t")), filling);
        return first_cell == "restype" || (first_cell == "taps" && !value.empty() && !is_words(value));
    });
    if (first == nullptr) {
        return std::nullopt;
    }
    std::map<std::string_view, Taps> rows;
    for (const Line& line : uncommented(text.lines)) {
        const std::string_view key = key_of(line.text);
        if (!key.empty() && (!is_letter(key[0]) || rows.contains(key))) {
            refuse_line(text.name, line, "each row of GNU Radio's design must start with a key of its own");
        }
        if (key == "taps" || key == "b" || key == "a") {
            const std::array values{values_in(line)};
            const bool has_semicolons = values[0].text.find(';') != none;
            rows[key] = values_of_list(values, text.name, has_semicolons && decimal_mark_of(values).is_comma);
        }
    }
    if (rows.contains("taps")) {
        return Filter{{rows["taps"]}};
    }
    if (!rows.contains("b") || !rows.contains("a")) {
        refuse_line(text.name, *first, "GNU Radio's design has no row 'taps', and no rows 'b' and 'a'");
    }
    return from_polynomials(rows["b"], rows["a"], text.name, *first);
}

// Analog Devices' .ftr has lines of settings, and then a column for the transmitter and one for the receiver.
std::optional<Filter> read_ad9361(const TapText& text) {
    const auto is_setting = [](std::string_view line) {
        const std::string_view key = line.substr(0, line.find(' ') + 1);
        return key == "TX " || key == "RX " || key == "RTX " || key == "RRX " || key == "BWTX " || key == "BWRX ";
    };
    if (!find_line(text, [&](std::string_view line) { return is_setting(line) && line.find(" GAIN ") != none; })) {
        return std::nullopt;
    }
    std::vector<Line> lines = uncommented(text.lines);
    std::erase_if(lines, [&](const Line& line) { return is_setting(line.text); });
    Taps taps;
    for (const Taps& row : rows_of_table(lines, text.name)) {
        if (row.size() > 2 || row.front() != row.back()) {
            refuse_line(text.name, lines[taps.size()],
                        "the columns are two filters, for the transmitter and the receiver; keep one column");
        }
        taps.push_back(row.front());
    }
    return Filter{{taps}};
}

}  // namespace tool
