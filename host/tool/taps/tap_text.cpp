// Chooses the reader for a text file that holds a filter.
#include <algorithm>
#include <array>

#include "tool/taps/forms.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// `storage` receives the text that the lines refer to.
TapText text_of(std::string_view bytes, const std::string& name, std::string& storage) {
    LineReader reader(reading(bytes), name, longest_filter_file);
    TapText text{name, {}};
    std::vector<std::size_t> ends{0};
    while (const std::optional<Line> line = reader.next()) {
        const std::string_view content = trimmed(line->text);
        if (content.empty()) {
            continue;
        }
        if (text.lines.size() == most_values) {
            refuse_line(name, *line, "there are more lines than the limit of {}", most_values);
        }
        text.lines.push_back({line->number, {}});
        ends.push_back(storage.append(content).size());
    }
    for (std::size_t i = 0; i < text.lines.size(); ++i) {
        text.lines[i].text = std::string_view(storage).substr(ends[i], ends[i + 1] - ends[i]);
    }
    return text;
}

std::optional<Filter> read_known_form(const TapText& text) {
    for (const auto read : {read_coe, read_fcf, read_rew, read_octave, read_ad9361, read_c_array, read_gnu_radio}) {
        if (std::optional<Filter> filter = read(text)) {
            return filter;
        }
    }
    return std::nullopt;
}

}  // namespace

bool has_imaginary_parts(const Taps& taps) {
    return std::ranges::any_of(taps, [](std::complex<double> tap) { return tap.imag() != 0; });
}

std::vector<double> real_parts(const Taps& taps) {
    std::vector<double> parts(taps.size());
    std::ranges::transform(taps, parts.begin(), [](std::complex<double> tap) { return tap.real(); });
    return parts;
}

Sections as_sections(const std::vector<Taps>& rows, const std::string& name) {
    Sections sections;
    for (const Taps& row : rows) {
        if (row.size() != std::tuple_size_v<clsignal::Section> || has_imaginary_parts(row) || row[3] == 0.0) {
            fail("{}: section {} is not the six real values b0 b1 b2 a0 a1 a2, with a0 other than 0", name,
                 sections.size() + 1);
        }
        std::ranges::copy(real_parts(row), sections.emplace_back().begin());
    }
    if (sections.empty()) {
        fail("{} holds no sections", name);
    }
    return sections;
}

// The roots of a polynomial of high order are too sensitive to its printed digits to make sections from.
Filter from_polynomials(const Taps& numerator, const Taps& denominator, const std::string& name, const Line& line) {
    if (numerator.empty() || denominator.empty() || denominator[0] == 0.0) {
        refuse_line(name, line, "the filter needs a numerator, and a denominator that does not start with 0");
    }
    if (std::all_of(denominator.begin() + 1, denominator.end(), [](std::complex<double> a) { return a == 0.0; })) {
        Taps taps = numerator;
        std::ranges::transform(taps, taps.begin(), [&](std::complex<double> tap) { return tap / denominator[0]; });
        return {{taps}};
    }
    constexpr std::size_t terms = 3;
    if (std::max(numerator.size(), denominator.size()) > terms) {
        refuse_line(name, line, "this is a recursive filter of order {}; export the filter as second-order sections",
                    std::max(numerator.size(), denominator.size()) - 1);
    }
    Taps section(2 * terms);
    std::ranges::copy(numerator, section.begin());
    std::ranges::copy(denominator, section.begin() + terms);
    return {.sections = as_sections({section}, name)};
}

Filter parse_tap_text(std::string_view bytes, const std::string& name) {
    std::string storage;
    const TapText text = text_of(bytes, name, storage);
    std::optional<Filter> filter = read_known_form(text);
    return filter ? std::move(*filter) : Filter{{read_plain_list(text)}};
}

std::vector<Taps> parse_row_text(std::string_view bytes, const std::string& name) {
    std::string storage;
    return read_plain_table(text_of(bytes, name, storage));
}

Sections parse_section_text(std::string_view bytes, const std::string& name) {
    std::string storage;
    const TapText text = text_of(bytes, name, storage);
    const std::optional<Filter> filter = read_known_form(text);
    if (filter && filter->sections.empty()) {
        fail("{} holds a list of taps, but sections are rows of b0 b1 b2 a0 a1 a2", name);
    }
    return filter ? filter->sections : as_sections(read_plain_table(text), name);
}

}  // namespace tool
