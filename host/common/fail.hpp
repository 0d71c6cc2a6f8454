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

/// Throws ErrorCode::invalid_argument. "Refuses" in a comment means this error.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> text, Args&&... args) {
    fail(ErrorCode::invalid_argument, text, std::forward<Args>(args)...);
}

inline void require_within(std::string_view name, std::size_t value, std::size_t lowest, std::size_t highest) {
    if (value < lowest || value > highest) {
        refuse("{} is {}, but must be from {} to {}", name, value, lowest, highest);
    }
}

/// Refuses an integer that has been cast to an enumeration, and lies beyond its `last` enumerator.
template <class Enum>
void require_enumerator(std::string_view name, Enum value, Enum last) {
    require_within(name, static_cast<std::size_t>(value), 0, static_cast<std::size_t>(last));
}

/// Refuses a span that has elements but no address.
inline void require_address(std::string_view name, const void* data, std::size_t size) {
    if (data == nullptr && size > 0) {
        refuse("{} has {} elements, but a null address", name, size);
    }
}

}  // namespace clsignal
