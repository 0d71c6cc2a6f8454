// Throwing errors with formatted text.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string_view>
#include <utility>

#include "clsignal/error.hpp"

namespace clsignal {

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> text, Args&&... args) {
    throw Error(code, fmt::format(text, std::forward<Args>(args)...));
}

/// For a caller's mistake.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> text, Args&&... args) {
    fail(ErrorCode::invalid_argument, text, std::forward<Args>(args)...);
}

inline void require_within(std::string_view name, std::size_t value, std::size_t lowest, std::size_t highest) {
    if (value < lowest || value > highest) {
        refuse("{} is {}, but must be from {} to {}", name, value, lowest, highest);
    }
}

}  // namespace clsignal
