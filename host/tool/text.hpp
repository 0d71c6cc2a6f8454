// Helpers for parsing text and for printing messages.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tool {

inline constexpr std::size_t none = std::string_view::npos;

inline constexpr std::string_view decimal_digits = "0123456789";

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_letter(char letter) { return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z'); }

inline bool starts_with_one_of(std::string_view text, std::string_view letters) {
    return !text.empty() && letters.find(text[0]) != none;
}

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

/// Makes text from a file safe to print in a message. Control characters and bytes that are not UTF-8 are escaped.
std::string shown(std::string_view text, std::size_t longest = 40);

/// Returns the name that needs the fewest changes of one letter to become `typed`.
std::string_view nearest_name(std::string_view typed, const std::vector<std::string_view>& names);

/// Writes to standard error. A closed or full standard error is no failure.
void print_to_stderr(const std::string& text) noexcept;

/// While a collector exists, its thread's notices go into `notices` and are not printed, since a library never prints.
class NoticeCollector {
public:
    explicit NoticeCollector(std::vector<std::string>& notices);
    NoticeCollector(const NoticeCollector&) = delete;
    NoticeCollector(NoticeCollector&&) = delete;
    NoticeCollector& operator=(const NoticeCollector&) = delete;
    NoticeCollector& operator=(NoticeCollector&&) = delete;
    ~NoticeCollector();
};

void give_notice(const std::string& notice);

/// Prints a notice to standard error. The command continues.
template <class... Args>
void notify(fmt::format_string<Args...> text, Args&&... args) {
    give_notice(fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace tool
