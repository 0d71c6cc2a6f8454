#include "tool/taps/lines.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "tool/failure.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

constexpr std::string_view filling = " \t,;\"";

// Only the few non-ASCII characters with ASCII equivalents matter, so surrogate pairs need no handling.
std::string from_utf16(std::string_view bytes, bool big_endian, const std::string& name) {
    if (bytes.size() % 2 != 0) {
        fail("{} ends in the middle of a UTF-16 character", name);
    }
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
        const unsigned code = static_cast<unsigned char>(bytes[i + (big_endian ? 0 : 1)]) * 256U +
                              static_cast<unsigned char>(bytes[i + (big_endian ? 1 : 0)]);
        text += code < 0x80                      ? static_cast<char>(code)
                : code == 0xFEFF || code == 0xA0 ? ' '
                : code == 0x2212                 ? '-'
                                                 : '?';
    }
    return text;
}

// A spreadsheet error such as #N/A does not start a comment, and neither does the sign of a percentage.
std::string_view without_comment(std::string_view line) {
    for (std::size_t at = line.find_first_of("#%/"); at != none; at = line.find_first_of("#%/", at + 1)) {
        const std::string_view rest = line.substr(at);
        const bool error =
            std::ranges::any_of(std::array{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "####"},
                                [&](std::string_view text) { return trimmed(rest, filling).starts_with(text); });
        const bool percentage =
            rest.starts_with('%') && at > 0 && (is_digit(line[at - 1]) || trimmed(rest.substr(1), filling).empty());
        if (rest.starts_with("//") || (rest.starts_with('#') && (!error || (at == 0 && rest.starts_with("####")))) ||
            (rest.starts_with('%') && !percentage)) {
            return line.substr(0, at);
        }
        if (error || percentage) {
            break;
        }
    }
    return line;
}

bool is_name_letter(char letter) {
    return is_digit(letter) || letter == '_' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

// A header consists of words. Text that could be a mistyped or a missing value is not a header.
bool is_header(std::string_view line) {
    const std::string text = lower_case(trimmed(line, " \t,;\"'"));
    if (text.empty() || !is_name_letter(text[0]) || is_digit(text[0])) {
        return false;
    }
    for (std::string_view rest = text; !rest.empty(); rest = trimmed(rest, ",;\t\"")) {
        const std::string_view field = trimmed(rest.substr(0, rest.find_first_of(",;\t")), " \"");
        const bool lookalike =
            field.find_first_not_of("oil0123456789.+-e ") == none && field.find_first_of("0123456789.") != none;
        const bool placeholder =
            std::ranges::count(
                std::array<std::string_view, 10>{"nan", "inf", "infinity", "na", "n/a", "null", "none", "o", "l", "pi"},
                field) > 0;
        const std::string_view last_word = field.substr(field.rfind(' ') + 1);
        const bool remarked_value = last_word.find_first_not_of("0123456789.+-e") == none &&
                                    last_word.find('.') != none && is_digit(last_word.back());
        if (lookalike || placeholder || remarked_value ||
            (field.size() > 2 && (field[1] == '.' || field[1] == '0') && is_digit(field.back()) &&
             field.find('.') != none)) {
            return false;
        }
        rest.remove_prefix(std::min(rest.size(), rest.find_first_of(",;\t")));
    }
    return true;
}

bool names_both_parts(std::string_view header) {
    std::string letters = lower_case(header);
    std::erase_if(letters, [](char letter) { return !is_name_letter(letter); });
    return letters == "reim" || letters == "realimag" || letters == "realimaginary" || letters == "iq";
}

// What follows "name =" or "float name[3] =", or else all of it.
std::string_view without_assignment(std::string_view line) {
    const std::size_t equals = line.find('=');
    const std::string_view rest = equals == none ? line : trimmed(line.substr(equals + 1));
    const bool assigned = equals != none && is_name_letter(line[0]) && !is_digit(line[0]) &&
                          (rest.empty() || rest.find_first_of("[{(") == 0);
    return assigned ? rest : line;
}

// Octave describes the saved variable in comment lines.
bool is_octave_vector(const std::vector<Line>& all, const std::string& name) {
    std::size_t variables = 0;
    std::size_t long_axes = 0;
    for (const Line& line : all) {
        variables += line.text.starts_with("# name: ") ? 1U : 0U;
        long_axes +=
            (line.text.starts_with("# rows: ") || line.text.starts_with("# columns: ")) && !line.text.ends_with(" 1")
                ? 1U
                : 0U;
        const bool other_type = variables > 0 && line.text.starts_with("# type: ") &&
                                line.text.find("matrix") == none && line.text.find("scalar") == none;
        const bool other_form =
            variables > 0 && (line.text.starts_with("# ndims: ") || line.text.starts_with("# nnz: "));
        if (variables > 1 || (variables > 0 && long_axes > 1) || other_type || other_form) {
            fail("{}, line {}: Octave's file must hold one plain vector, but has '{}'", name, line.number,
                 shown(line.text));
        }
    }
    return variables == 1;
}

// GNU Radio's filter designer saves rows of keys and values, and then the taps.
std::optional<Line> designer_row(const std::vector<Line>& lines, const std::string& name) {
    std::optional<Line> found;
    for (const Line& line : lines) {
        const std::string_view text = trimmed(line.text, " \t\"");
        const std::string_view key = text.substr(0, text.find_first_of(filling));
        const std::string_view value = trimmed(text.substr(key.size()), filling);
        if (key == "restype" && value != "fir") {
            fail("{}, line {}: the design is '{}', but only FIR taps can be used", name, line.number, shown(value));
        }
        if (key == "taps" && text.find_first_of(",;") <= key.size() + 1 && !value.empty() && !is_header(value)) {
            if (found) {
                fail("{}, line {}: a second row of taps", name, line.number);
            }
            found = {line.number, text.substr(text.find_first_of(",;") + 1)};
        }
    }
    for (const Line& line : lines) {
        const char first = trimmed(line.text, filling).front();
        if (found && (is_digit(first) || !is_name_letter(first))) {
            fail("{}, line {}: values outside the row of taps", name, line.number);
        }
    }
    return found;
}

}  // namespace

std::string plain_text(std::string_view bytes, const std::string& name) {
    const bool big_endian = bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == '\0');
    const bool wide = big_endian || bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0');
    const std::string narrow = wide ? from_utf16(bytes, big_endian, name) : std::string(bytes);
    if (narrow.find('\0') != none) {
        fail("{} is not UTF-8 or UTF-16 text; give raw taps the extension .f32, .cf32, .f64 or .cf64", name);
    }
    using Replacement = std::pair<std::string_view, std::string_view>;
    static constexpr std::array replacements{
        Replacement{"\xEF\xBB\xBF", " "},     Replacement{"\xC2\xA0", " "},
        Replacement{"\xE2\x88\x92", "-"},     Replacement{"\x1A", " "},
        Replacement{"np.float32(", "["},      Replacement{"np.float64(", "["},
        Replacement{"np.complex64(", "("},    Replacement{"np.complex128(", "("},
        Replacement{"np.array(", "("},        Replacement{"array(", "("},
        Replacement{", dtype=float32)", ")"}, Replacement{", dtype=complex64)", ")"},
        Replacement{" dtype=float32)", ")"},  Replacement{" dtype=complex64)", ")"}};
    std::string plain;
    for (std::string_view text = narrow; !text.empty();) {
        const auto* found =
            is_digit(text[0])
                ? replacements.end()
                : std::ranges::find_if(replacements, [&](Replacement r) { return text.starts_with(r.first); });
        plain += found == replacements.end() ? text.substr(0, 1) : found->second;
        text.remove_prefix(found == replacements.end() ? 1 : found->first.size());
    }
    return plain;
}

TapLines lines_of_values(std::string_view text, const std::string& name) {
    TapLines result;
    std::vector<Line> comments;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(
            std::min(text.size(), whole.size() + (text.substr(whole.size()).starts_with("\r\n") ? 2 : 1)));
        const std::string_view line = trimmed(without_comment(trimmed(whole)));
        if (!trimmed(line, filling).empty() && !line.starts_with("sep=")) {
            result.lines.push_back({number, line});
        } else if (whole.starts_with("# ")) {
            comments.push_back({number, trimmed(whole)});
        }
    }
    result.one_row = is_octave_vector(comments, name);
    std::vector<Line>& lines = result.lines;
    if (const std::optional<Line> row = designer_row(lines, name)) {
        return {{*row}, false, true};
    }
    auto first = lines.begin();
    for (; first != lines.end() && !result.one_row; ++first) {
        const std::string_view value = without_assignment(first->text);
        if (!value.empty() && (value.size() < first->text.size() || !is_header(value))) {
            first->text = value;
            break;
        }
        result.pairs = names_both_parts(first->text);
    }
    lines.erase(lines.begin(), first);
    return result;
}

}  // namespace tool
