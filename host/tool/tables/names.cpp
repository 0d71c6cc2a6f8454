#include "tool/tables/names.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "tool/parsing/cells.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::string_view formula_starts = "=+-@\t\r";

// The words of a name, in lower case.
std::vector<std::string> words_in(std::string_view name) {
    std::string spaced = lower_case(name);
    std::ranges::replace_if(
        spaced, [](char letter) { return std::string_view("_/()[]\":").find(letter) != none; }, ' ');
    std::vector<std::string_view> words;
    split_cells(spaced, ' ', words);
    return {words.begin(), words.end()};
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

}  // namespace

std::optional<double> seconds_in_unit(std::string_view unit) {
    static const std::map<std::string, double> units{
        {"s", 1},          {"sec", 1},        {"secs", 1},  {"second", 1},          {"seconds", 1},
        {"ms", 1e-3},      {"msec", 1e-3},    {"us", 1e-6}, {"milliseconds", 1e-3}, {"microseconds", 1e-6},
        {"\u00B5s", 1e-6}, {"\u03BCs", 1e-6}, {"ns", 1e-9}, {"ps", 1e-12},          {"min", 60}};
    const std::vector<std::string> words = words_in(unit);
    return words.size() == 1 && units.contains(words[0]) ? std::optional(units.at(words[0])) : std::nullopt;
}

std::optional<TimeName> time_name(std::string_view name) {
    std::vector<std::string> words = words_in(name);
    std::erase_if(words, [](const std::string& word) { return is_among(word, {"in", "elapsed", "relative", "axis"}); });
    if (words.empty()) {
        return std::nullopt;
    }
    const std::optional<double> unit = seconds_in_unit(words.back());
    if (words.size() == 1 && unit && words[0] != "min") {
        return TimeName{unit, true};
    }
    // A time stamp is as often in milliseconds as in seconds, so its unit counts as unknown.
    const bool is_stamp = is_among(words[0], {"timestamp", "date", "datetime"});
    const bool is_time = is_among(words[0], {"time", "times", "zeit", "temps", "tiempo", "x-axis"});
    const bool is_short = is_among(words[0], {"t", "x"}) && (words.size() == 1 ? words[0] == "t" : unit.has_value());
    if (!is_stamp && !is_time && !is_short) {
        return std::nullopt;
    }
    return TimeName{unit, is_stamp || words.size() > 1};
}

bool is_index_name(std::string_view name) {
    return is_among(lower_case(name), {"", "#", "n", "no", "no.", "nr", "index", "idx", "sample", "samples", "sequence",
                                       "sample index", "sample number", "unnamed: 0"});
}

std::optional<PartName> part_name(std::string_view name) {
    std::vector<std::string> words = words_in(name);
    // I1 and Q1 have no space before their number.
    if (const std::size_t digit = words.empty() ? none : words[0].find_first_of(decimal_digits); digit == 1) {
        words.push_back(words[0].substr(digit));
        words[0].resize(digit);
    }
    std::optional<PartName> part;
    std::string signal;
    for (const std::string& word : words) {
        const bool is_imaginary = is_among(word, {"q", "im", "imag", "imaginary", "quadrature"});
        if (!part && (is_imaginary || is_among(word, {"i", "re", "real", "in-phase", "inphase"}))) {
            part = {is_imaginary, ""};
        } else {
            signal += word + ' ';
        }
    }
    return part ? std::optional(PartName{part->is_imaginary, signal}) : std::nullopt;
}

std::string unquoted_text(std::string_view cell) {
    std::string text;
    const bool is_quoted = cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"');
    const std::string_view inside = is_quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
    for (std::size_t at = 0; at < inside.size(); ++at) {
        text += inside[at];
        at += is_quoted && inside.substr(at).starts_with("\"\"") ? 1U : 0U;
    }
    return text.starts_with('\'') && starts_with_one_of(text.substr(1), formula_starts) ? text.substr(1) : text;
}

std::string as_text_cell(std::string_view text) {
    const bool is_formula = starts_with_one_of(trimmed(text, " "), formula_starts);
    if (!is_formula && text.find_first_of(",;\"\t\r\n") == none) {
        return std::string(text);
    }
    std::string cell = is_formula ? "\"'" : "\"";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell + '"';
}

}  // namespace tool
