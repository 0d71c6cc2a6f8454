#include "tool/tap_list.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "tool/failure.hpp"
#include "tool/files.hpp"
#include "tool/formats.hpp"
#include "tool/numbers.hpp"

namespace tool {
namespace {

constexpr std::size_t longest_file = 128 << 20;
constexpr std::string_view blanks = " \t";
constexpr std::string_view separators = " \t,;[]{}";
constexpr std::size_t none = std::string_view::npos;

// 0.5, -2e-3, 2j, 1+2j, (1-2j) or 1+2i.
std::optional<std::complex<double>> parse_tap(std::string_view word) {
    // Python puts a complex number in brackets, but an accountant a negative one.
    if (word.starts_with('(') && word.ends_with("j)")) {
        word = word.substr(1, word.size() - 2);
    }
    const auto is_unit = [&] { return word == "j" || word == "i"; };
    const std::optional<double> first = take_number(word);
    if (!first || word.empty()) {
        return first;
    }
    if (is_unit()) {
        return std::complex(0.0, *first);
    }
    const std::optional<double> second =
        word.starts_with('+') || word.starts_with('-') ? take_number(word) : std::nullopt;
    return second && is_unit() ? std::optional(std::complex(*first, *second)) : std::nullopt;
}

// Without what editors and spreadsheets add: byte-order marks, quotes, hard spaces and typographic minus signs.
std::string in_ascii(std::string_view text) {
    using Replacement = std::pair<std::string_view, char>;
    static constexpr std::array replacements{Replacement{"\xEF\xBB\xBF", ' '}, Replacement{"\xC2\xA0", ' '},
                                             Replacement{"\xE2\x88\x92", '-'}, Replacement{"\"", ' '}};
    std::string plain;
    while (!text.empty()) {
        const auto* found =
            std::ranges::find_if(replacements, [&](Replacement r) { return text.starts_with(r.first); });
        plain += found == replacements.end() ? text.front() : found->second;
        text.remove_prefix(found == replacements.end() ? 1 : found->first.size());
    }
    return plain;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string_view trimmed(std::string_view text, std::string_view outer) {
    const std::size_t first = text.find_first_not_of(outer);
    return first == none ? "" : text.substr(first, text.find_last_not_of(outer) + 1 - first);
}

// Commas between digits separate values if the line has a decimal point, or has several of them and no other
// separator. In "0,5" and "0,5;0,25" they may be decimal commas.
bool may_have_decimal_commas(std::string_view line) {
    line = trimmed(line, separators);
    std::size_t tight = 0;
    for (std::size_t i = 1; i + 1 < line.size(); ++i) {
        tight += line[i] == ',' && is_digit(line[i - 1]) && is_digit(line[i + 1]) ? 1U : 0U;
    }
    return tight > 0 && line.find('.') == none &&
           (std::ranges::count(line, ',') == 1 || line.find_first_of(" \t;") != none);
}

bool has_empty_field(std::string_view line) {
    if (trimmed(line, separators).empty()) {
        return false;
    }
    char previous = ',';
    for (const char letter : line) {
        if ((letter == ',' || letter == ';') && (previous == ',' || previous == ';')) {
            return true;
        }
        previous = blanks.find(letter) == none ? letter : previous;
    }
    return false;
}

// Spreadsheets write errors such as #N/A where a value belongs, and those are no comments.
std::string_view without_comment(std::string_view line) {
    const std::size_t mark = line.find('#');
    for (const std::string_view error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"}) {
        if (mark != none && line.substr(mark).starts_with(error)) {
            return line;
        }
    }
    return line.substr(0, mark);
}

// A word as it can safely be shown.
std::string shown(std::string_view word) {
    constexpr std::size_t longest = 40;
    std::string text;
    for (const char letter : word.substr(0, longest)) {
        text += letter >= ' ' && letter <= '~' ? std::string(1, letter)
                                               : fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
    }
    return word.size() > longest ? text + "..." : text;
}

void parse_line(std::string_view line, const std::string& name, std::size_t number, Taps& taps) {
    if (may_have_decimal_commas(line)) {
        fail("{}, line {}: '{}' may hold decimal commas; write decimal points, or a space after each comma", name,
             number, shown(line));
    }
    if (has_empty_field(line)) {
        fail("{}, line {}: a value is missing before a separator", name, number);
    }
    bool after_blank = false;
    for (line = trimmed(line, separators); !line.empty(); line = trimmed(line, separators)) {
        const std::string_view word = line.substr(0, line.find_first_of(separators));
        const std::optional<std::complex<double>> tap = parse_tap(word);
        if (!tap || !std::isfinite(tap->real()) || !std::isfinite(tap->imag())) {
            fail("{}, line {}: '{}' is not a finite number (start a line with # to skip it)", name, number,
                 shown(word));
        }
        // "1 -2j" may be one tap or two.
        const bool signed_imaginary = word.find_first_of("+-") == 0 && tap->real() == 0 && tap->imag() != 0;
        if (after_blank && signed_imaginary) {
            fail("{}, line {}: write a complex tap without spaces, as in 1+2j", name, number);
        }
        taps.push_back(*tap);
        line.remove_prefix(word.size());
        after_blank = line.find_first_not_of(blanks) == line.find_first_not_of(separators);
    }
}

template <class T>
Taps parse_raw(const std::string& bytes, const std::string& name) {
    if constexpr (std::is_same_v<T, clsignal::Computed<T>>) {
        if (bytes.size() % sizeof(T) != 0) {
            fail("{} has {} bytes, which is not a whole number of {}-byte taps", name, bytes.size(), sizeof(T));
        }
        std::vector<T> values(bytes.size() / sizeof(T));
        std::ranges::copy(std::as_bytes(std::span(bytes)), std::as_writable_bytes(std::span(values)).begin());
        return {values.begin(), values.end()};
    } else {
        fail("{}: raw taps must be f32, cf32, f64 or cf64", name);
    }
}

}  // namespace

Taps parse_tap_list(std::string_view text, const std::string& name) {
    if (text.find('\0') != none) {
        fail("{} is not UTF-8 text; save it as that, or give raw taps the extension .f32, .cf32, .f64 or .cf64", name);
    }
    const std::string plain = in_ascii(text);
    text = plain;
    Taps taps;
    std::size_t unmarked_lines = 0;  // Those with values that neither a bracket nor a final comma marks as a list.
    std::size_t first_long_line = 0;
    bool bracketed = false;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(
            std::min(text.size(), whole.size() + (text.substr(whole.size()).starts_with("\r\n") ? 2 : 1)));
        const std::string_view line = trimmed(without_comment(whole), blanks);
        bracketed = bracketed || (taps.empty() && (line.starts_with('[') || line.starts_with('{')));
        const std::size_t before = taps.size();
        parse_line(line, name, number, taps);
        unmarked_lines += taps.size() > before && !bracketed && !line.ends_with(',') ? 1U : 0U;
        first_long_line = first_long_line == 0 && taps.size() > before + 1 ? number : first_long_line;
        if (unmarked_lines > 1 && first_long_line > 0) {
            fail(
                "{}, line {}: several values here and more lines look like a table; give one tap to a line, "
                "or one list in brackets",
                name, first_long_line);
        }
    }
    return taps;
}

Taps read_taps(const std::string& path) {
    const std::string bytes = read_whole(path, longest_file);
    const std::optional<Format> format = format_by_extension(path);
    Taps taps = format ? std::visit([&]<class T>(std::type_identity<T>) { return parse_raw<T>(bytes, path); }, *format)
                       : parse_tap_list(bytes, path);
    if (taps.empty()) {
        fail("{} holds no taps", path);
    }
    return taps;
}

}  // namespace tool
