// How the module refuses a wrong argument.
#pragma once

#include <fmt/core.h>

#include <clsignal/error.hpp>
#include <cstdint>
#include <string_view>
#include <utility>

namespace gr::clsignal {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> text, Args&&... args) {
    throw ::clsignal::Error(::clsignal::ErrorCode::invalid_argument, fmt::format(text, std::forward<Args>(args)...));
}

/// Returns `value` as a size. Refuses a value below 1.
inline std::size_t positive(std::string_view name, std::int64_t value) {
    if (value < 1) {
        refuse("{} is {}, but must be at least 1", name, value);
    }
    return static_cast<std::size_t>(value);
}

}  // namespace gr::clsignal
