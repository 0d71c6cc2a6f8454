// The ways in which a command fails.
#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace tool {

/// The command line is wrong, whatever the files hold.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void wrong_usage(fmt::format_string<Args...> text, Args&&... args) {
    throw UsageError(fmt::format(text, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> text, Args&&... args) {
    throw std::runtime_error(fmt::format(text, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail_with_errno(fmt::format_string<Args...> text, Args&&... args) {
    const std::error_code cause(errno, std::generic_category());
    throw std::system_error(cause, fmt::format(text, std::forward<Args>(args)...));
}

/// The cause of a failure that the command reports after it has finished its output, or an empty string.
inline std::string& deferred_failure() {
    static std::string cause;
    return cause;
}

/// For an input that has to end early, although its samples so far are good and cannot be had again.
inline void fail_after_finishing(std::string cause) { deferred_failure() = std::move(cause); }

}  // namespace tool
