// The lines of a text file, in UTF-8.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tool/failure.hpp"
#include "tool/input_file.hpp"

struct UConverter;

namespace tool {

struct Line {
    std::size_t number = 0;  ///< The first line is 1.
    std::string_view text;
};

template <class... Args>
[[noreturn]] void refuse_line(const std::string& name, const Line& line, fmt::format_string<Args...> cause,
                              Args&&... args) {
    fail("{}, line {}: {}", name, line.number, fmt::format(cause, std::forward<Args>(args)...));
}

/// Reads UTF-8, UTF-16 or UTF-32 with any line ends. A byte that is none of these becomes U+FFFD.
/// Hard spaces and typographic minus signs become their ASCII equivalents.
class LineReader {
public:
    /// Refuses binary data, and a line of more than `longest_line` bytes.
    LineReader(ReadBytes read, std::string name, std::size_t longest_line);

    /// Returns nothing at the end. The line's text is valid until the next call.
    std::optional<Line> next();
    /// Whether next() would return a whole line without reading more.
    [[nodiscard]] bool has_line() const;
    /// Whether the latest line had a line end, and so cannot have been cut short.
    [[nodiscard]] bool line_was_ended() const { return line_end_ != '\0'; }

private:
    void decode_more();

    ReadBytes read_;
    std::string name_;
    std::size_t longest_line_;
    std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
    std::string text_;
    std::size_t start_ = 0;
    std::size_t number_ = 0;
    char line_end_ = '\0';
    bool ended_ = false;
};

}  // namespace tool
