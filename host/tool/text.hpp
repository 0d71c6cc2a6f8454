// Helpers for parsing text and for printing messages.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <string_view>
#include <utility>

namespace tool {

inline constexpr std::size_t none = std::string_view::npos;

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return result;
}

inline std::string_view trimmed(std::string_view text, std::string_view outer = " \t") {
    const std::size_t first = text.find_first_not_of(outer);
    return first == none ? "" : text.substr(first, text.find_last_not_of(outer) + 1 - first);
}

/// Makes text from a file safe to print in a message.
inline std::string shown(std::string_view text, std::size_t longest = 40) {
    std::string result;
    for (const char letter : text.substr(0, longest)) {
        result += letter >= ' ' && letter <= '~' ? std::string(1, letter)
                                                 : fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
    }
    return text.size() > longest ? result + "..." : result;
}

/// Prints a notice to standard error. The command continues.
template <class... Args>
void notify(fmt::format_string<Args...> text, Args&&... args) {
    // On a terminal, a progress bar may be in the way.
    fmt::print(stderr, "{}clsignal: {}\n", isatty(STDERR_FILENO) == 1 ? "\r\x1b[K" : "",
               fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace tool
