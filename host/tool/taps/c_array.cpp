// C or C++ source that defines one array of taps.
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <deque>

#include "tool/numbers.hpp"
#include "tool/taps/forms.hpp"
#include "tool/taps/list.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

// The source without comments. Line n of the file is still line n.
std::string code_of(const std::vector<Line>& lines) {
    std::string code;
    std::size_t number = 1;
    bool in_comment = false;
    for (const Line& line : lines) {
        code.append(line.number - std::exchange(number, line.number), '\n');
        for (std::string_view rest = line.text; !rest.empty() && (in_comment || !rest.starts_with("//"));) {
            const bool at_mark = rest.starts_with(in_comment ? "*/" : "/*");
            in_comment = in_comment != at_mark;
            code += in_comment || at_mark ? ' ' : rest[0];
            rest.remove_prefix(at_mark ? 2 : 1);
        }
    }
    return code;
}

// The offset of the next brace that follows "=" or "]", or that stands between a name and a number.
std::size_t find_initialiser(std::string_view code, std::size_t from) {
    for (std::size_t brace = code.find('{', from); brace != none; brace = code.find('{', brace + 1)) {
        const std::size_t before = brace == 0 ? none : code.find_last_not_of(" \t\n", brace - 1);
        if (before == none) {
            continue;
        }
        const bool is_in_name = is_letter(code[before]) || is_digit(code[before]) || code[before] == '_';
        const bool holds_numbers = starts_with_one_of(trimmed(code.substr(brace + 1), " \t\n"), "0123456789+-.");
        if (code[before] == '=' || code[before] == ']' || (is_in_name && before + 1 == brace && holds_numbers)) {
            return brace;
        }
    }
    return none;
}

// The width of a signed type whose width is the same on every processor, or 0.
std::size_t signed_bits_of(std::string_view declaration) {
    if (declaration.find("unsigned") != none || declaration.find("uint") != none) {
        return 0;
    }
    for (const auto& [type, bits] : {std::pair<std::string_view, std::size_t>("int8_t", 8),
                                     {"q7_t", 8},
                                     {"int16_t", 16},
                                     {"q15_t", 16},
                                     {"short", 16},
                                     {"int32_t", 32},
                                     {"q31_t", 32}}) {
        if (declaration.find(type) != none) {
            return bits;
        }
    }
    return 0;
}

// Returns a literal as a plain decimal number. Any other word is returned as it is, and the list then refuses the word.
std::string as_decimal(std::string_view word, std::size_t signed_bits, const std::string& name, const Line& line) {
    if (!lower_case(word.substr(0, 2)).starts_with("0x")) {
        const std::string_view number = word.substr(0, word.find_last_not_of("fFlL") + 1);
        return std::string(number_in(number) ? number : word);
    }
    std::uint32_t code = 0;
    const auto [end, error] = std::from_chars(word.data() + 2, word.data() + word.size(), code, 16);
    if (error != std::errc{} || end != word.data() + word.size() || signed_bits == 0 ||
        std::uint64_t{code} >> signed_bits != 0) {
        refuse_line(name, line, "'{}' is hexadecimal, and so must fit an array of int8_t, int16_t or int32_t",
                    shown(word));
    }
    const std::int64_t wrap = code >> (signed_bits - 1) != 0 ? std::int64_t{1} << signed_bits : 0;
    return std::to_string(code - wrap);
}

std::string with_decimal_numbers(const Line& line, std::size_t signed_bits, const std::string& name) {
    std::string text;
    for (std::string_view rest = line.text; !rest.empty();) {
        const std::string_view word = rest.substr(0, std::max<std::size_t>(1, rest.find_first_of(" \t,{}")));
        text += as_decimal(word, signed_bits, name, line);
        rest.remove_prefix(word.size());
    }
    return text;
}

}  // namespace

std::optional<Filter> read_c_array(const TapText& text) {
    const auto has_brace = [](const Line& line) {
        return !starts_with_one_of(line.text, "#%") && line.text.find('{') != none;
    };
    const std::string source = std::ranges::any_of(text.lines, has_brace) ? code_of(text.lines) : "";
    const std::string_view code = source;
    const std::size_t start = find_initialiser(code, 0);
    if (start == none) {
        return std::nullopt;
    }
    const auto line_at = [&](std::size_t offset) {
        return Line{1 + static_cast<std::size_t>(std::ranges::count(code.substr(0, offset), '\n')), {}};
    };
    std::size_t end = start;
    for (std::size_t depth = 0; end < code.size() && (depth > 0 || end == start); ++end) {
        depth = code[end] == '{' ? depth + 1 : code[end] == '}' ? depth - 1 : depth;
    }
    if (const std::size_t second = find_initialiser(code, end); second != none) {
        refuse_line(text.name, line_at(second), "a second array, but the file must hold one");
    }
    const std::string_view after = trimmed(code.substr(end), " \t\n");
    if (!after.empty() && !after.starts_with(';')) {
        refuse_line(text.name, line_at(end), "'{}' follows the array, in place of a semicolon", shown(after));
    }
    const std::string_view before = code.substr(0, start);
    const std::string_view declaration = before.substr(before.find_last_of(";}") + 1);

    std::deque<std::string> edited;
    std::vector<Line> lines;
    const std::size_t signed_bits = signed_bits_of(declaration);
    std::string_view rest = code.substr(start, end - start);
    for (std::size_t number = line_at(start).number; !rest.empty(); ++number) {
        const Line line{number, rest.substr(0, rest.find('\n'))};
        rest.remove_prefix(std::min(rest.size(), line.text.size() + 1));
        lines.push_back({number, edited.emplace_back(with_decimal_numbers(line, signed_bits, text.name))});
    }
    return Filter{{values_of_list(lines, text.name)}};
}

}  // namespace tool
