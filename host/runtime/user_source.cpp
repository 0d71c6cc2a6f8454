#include "runtime/user_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace clsignal::runtime {
namespace {

constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

std::string_view skip_blanks(std::string_view text) {
    return text.substr(std::min(text.size(), text.find_first_not_of(" \t")));
}

std::string_view first_name(std::string_view text) { return text.substr(0, text.find_first_not_of(name_letters)); }

std::string_view last_name(std::string_view text) { return text.substr(text.find_last_not_of(name_letters) + 1); }

std::string_view macro_defined_by(std::string_view line) {
    constexpr std::string_view directive = "define";
    line = skip_blanks(line);
    if (!line.starts_with('#') || first_name(skip_blanks(line.substr(1))) != directive) {
        return {};
    }
    return first_name(skip_blanks(skip_blanks(line.substr(1)).substr(directive.size())));
}

// Kernel files are formatted, so a declaration at file scope starts its line.
std::string_view name_declared_by(std::string_view line) {
    const std::string_view start = first_name(line);
    if (start == "INLINE" || start == "static" || start == "constant" || start == "typedef" || start == "struct" ||
        line.starts_with("} ")) {
        return last_name(line.substr(0, line.find_first_of(start == "typedef" ? ";" : "([;")));
    }
    return start == "DEFINE_UNALIGNED" || start == "CALL_PER_LANE" ? first_name(line.substr(start.size() + 1)) : "";
}

std::set<std::string_view> names_in(std::string_view text, std::string_view (*name_in_line)(std::string_view)) {
    std::set<std::string_view> names;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        names.insert(name_in_line(line));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
    names.erase("");
    return names;
}

}  // namespace

std::string join_without_clashes(std::string_view user_source, std::string_view kernel_source) {
    std::string source = fmt::format("{}\n#line 1 \"clsignal\"\n", user_source);
    for (const std::string_view name : names_in(user_source, macro_defined_by)) {
        source += fmt::format("#undef {}\n", name);
    }
    for (const std::string_view name : names_in(kernel_source, name_declared_by)) {
        source += fmt::format("#define {0} clsignal_{0}\n", name);
    }
    return source.append(kernel_source);
}

}  // namespace clsignal::runtime
