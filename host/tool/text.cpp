#include "tool/text.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <numeric>

namespace tool {
namespace {

thread_local std::vector<std::string>* collected_notices = nullptr;

// The Levenshtein distance.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::string shown(std::string_view text, std::size_t longest) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    std::string result;
    std::size_t end = 0;
    while (end < std::min(text.size(), longest)) {
        const std::size_t start = end;
        UChar32 letter = 0;
        U8_NEXT(bytes, end, text.size(), letter);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
        const bool printable = letter >= 0 && u_isprint(letter) != 0;
        for (std::size_t at = start; at < end; ++at) {
            result += printable ? std::string(1, text[at]) : fmt::format("\\x{:02x}", bytes[at]);
        }
    }
    return end < text.size() ? result + "..." : result;
}

std::string_view nearest_name(std::string_view typed, const std::vector<std::string_view>& names) {
    const std::string lower = lower_case(typed);
    // A name that the text begins or extends is nearer than any other.
    return std::ranges::min(names, {}, [&](std::string_view name) {
        return std::pair(!name.starts_with(lower) && !lower.starts_with(name), edit_distance(lower, name));
    });
}

void print_to_stderr(const std::string& text) noexcept {
    struct sigaction ignore {};
    struct sigaction before {};
    ignore.sa_handler = SIG_IGN;
    sigaction(SIGPIPE, &ignore, &before);
    static_cast<void>(std::fputs(text.c_str(), stderr));
    sigaction(SIGPIPE, &before, nullptr);
}

NoticeCollector::NoticeCollector(std::vector<std::string>& notices) { collected_notices = &notices; }

NoticeCollector::~NoticeCollector() { collected_notices = nullptr; }

void give_notice(const std::string& notice) {
    if (collected_notices != nullptr) {
        collected_notices->push_back(notice);
        return;
    }
    // On a terminal, a progress bar may be in the way.
    print_to_stderr(fmt::format("{}clsignal: {}\n", isatty(STDERR_FILENO) == 1 ? "\r\x1b[K" : "", notice));
}

}  // namespace tool
