// Xilinx's coefficient files: statements of KEY = VALUE; in which the rest of a line after a semicolon is a comment.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <map>

#include "tool/numbers.hpp"
#include "tool/parsing/cells.hpp"
#include "tool/taps/forms.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::size_t widest_bits = 53;

struct Statement {
    Line line;
    std::vector<Line> words{};
};

std::string key_of(std::string_view line) {
    const std::string key = lower_case(trimmed(line.substr(0, line.find('='))));
    return line.find('=') == none                  ? ""
           : key == "memory_initialization_radix"  ? "radix"
           : key == "memory_initialization_vector" ? "coefdata"
                                                   : key;
}

// `separated` says whether a comma, or the equals sign, has come since the last word.
void add_words(const TapText& text, const Line& line, std::vector<Line>& words, bool& separated) {
    for (std::string_view rest = trimmed(line.text); !rest.empty(); rest = trimmed(rest)) {
        const std::string_view word = rest.substr(0, rest.find_first_of(", \t"));
        if (word.empty() && separated) {
            refuse_line(text.name, line, "a value is missing before a comma");
        }
        separated = word.empty();
        if (!word.empty()) {
            words.push_back({line.number, word});
        }
        rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
}

std::map<std::string, Statement> statements_of(const TapText& text) {
    std::map<std::string, Statement> statements;
    Statement* open = nullptr;
    bool separated = true;
    for (const Line& line : text.lines) {
        std::string_view rest = without_comment(line.text, open != nullptr);
        // A second statement may follow on the same line.
        for (bool first = true; !rest.empty(); first = false) {
            const std::size_t semicolon = rest.find(';');
            std::string_view part = rest.substr(0, semicolon);
            const std::string key = key_of(part);
            if (part.empty() || (!first && key != "radix" && key != "coefficient_width" && key != "coefdata")) {
                break;
            }
            if (!key.empty()) {
                if (statements.contains(key)) {
                    refuse_line(text.name, line, "a second '{}'", shown(key));
                }
                open = &statements.emplace(key, Statement{line}).first->second;
                part.remove_prefix(part.find('=') + 1);
                separated = true;
            } else if (open == nullptr) {
                refuse_line(text.name, line, "'{}' is outside any statement of KEY = VALUE;", shown(part));
            }
            add_words(text, {line.number, part}, open->words, separated);
            open = semicolon == none ? open : nullptr;
            rest.remove_prefix(semicolon == none ? rest.size() : semicolon + 1);
        }
    }
    return statements;
}

double setting_in(const TapText& text, const Statement& statement) {
    const std::optional<double> value = statement.words.size() == 1 ? number_in(statement.words[0].text) : std::nullopt;
    if (!value) {
        refuse_line(text.name, statement.line, "'{}' must give one number", shown(statement.line.text));
    }
    return *value;
}

Taps decimal_taps(const TapText& text, const std::vector<Line>& words) {
    Taps taps;
    for (const Line& word : words) {
        const std::optional<double> value = number_in(word.text);
        if (!value) {
            refuse_line(text.name, word, "'{}' is not a number in radix 10", shown(word.text));
        }
        taps.emplace_back(*value);
    }
    return taps;
}

// Without a width, a code may be negative if its first digit has the top bit set, as in fffd.
// A width that is not a whole number of digits shows as a run of ones at the top, as in 3fffd.
bool may_be_negative(std::uint64_t code, std::size_t digit_bits) {
    constexpr std::size_t telling_ones = 5;
    const auto bits = static_cast<std::size_t>(std::bit_width(code));
    return bits == digit_bits || (bits >= telling_ones && code >> (bits - telling_ones) == (1U << telling_ones) - 1);
}

// The codes are in two's complement. A `width` of 0 means that the file gives none.
Taps coded_taps(const TapText& text, const std::vector<Line>& words, int radix, std::size_t width) {
    std::size_t digit_bits = 0;
    for (const Line& word : words) {
        digit_bits = std::max(digit_bits, word.text.size() * (radix == 16 ? 4 : 1));
    }
    Taps taps;
    for (const Line& word : words) {
        std::uint64_t code = 0;
        const auto [end, error] = std::from_chars(word.text.data(), word.text.data() + word.text.size(), code, radix);
        const std::size_t bits = width == 0 ? widest_bits : width;
        if (error != std::errc{} || end != word.text.data() + word.text.size() || code >> bits != 0) {
            refuse_line(text.name, word, "'{}' is not a number of {} bits in radix {}", shown(word.text), bits, radix);
        }
        if (width == 0 && may_be_negative(code, digit_bits)) {
            refuse_line(text.name, word,
                        "'{}' may be negative or not; state the taps' width in bits, as in 'Coefficient_Width = N;'",
                        shown(word.text));
        }
        const bool negative = width > 0 && code >> (width - 1) != 0;
        taps.emplace_back(static_cast<double>(code) - (negative ? static_cast<double>(std::uint64_t{1} << width) : 0));
    }
    return taps;
}

}  // namespace

std::optional<Filter> read_coe(const TapText& text) {
    if (std::ranges::none_of(text.lines, [](const Line& line) { return key_of(line.text) == "radix"; })) {
        return std::nullopt;
    }
    std::map<std::string, Statement> statements = statements_of(text);
    if (!statements.contains("radix") || !statements.contains("coefdata")) {
        refuse_line(text.name, text.lines.back(), "the file ends without both 'radix =' and 'coefdata ='");
    }
    const std::vector<Line>& words = statements["coefdata"].words;
    const double radix = setting_in(text, statements["radix"]);
    if (radix == 10) {
        return Filter{{decimal_taps(text, words)}};
    }
    if (radix != 2 && radix != 16) {
        refuse_line(text.name, statements["radix"].line, "the radix is {}, but must be 2, 10 or 16", radix);
    }
    double width = 0;
    if (const auto stated = statements.find("coefficient_width"); stated != statements.end()) {
        width = setting_in(text, stated->second);
        if (!(width >= 1 && width <= widest_bits)) {
            refuse_line(text.name, stated->second.line, "the width must be from 1 to {} bits", widest_bits);
        }
    }
    return Filter{{coded_taps(text, words, static_cast<int>(radix), static_cast<std::size_t>(width))}};
}

}  // namespace tool
