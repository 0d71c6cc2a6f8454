// The exception that every part of the library throws.
#pragma once

#include <stdexcept>
#include <string>

#include "clsignal/export.hpp"

namespace clsignal {

/// The kind of failure that an Error reports.
enum class ErrorCode {
    invalid_argument,  ///< The caller's mistake. The call changed nothing.
    no_device,         ///< No OpenCL runtime, or no device that matches the selector.
    unsupported,       ///< A valid request that the device, or the forced method or kernel family, cannot run.
    out_of_memory,     ///< The request exceeds the device's memory, or its limit for one allocation.
    build_failed,      ///< The device's compiler refused a kernel. The message holds the build log.
    device_failure,    ///< An OpenCL call or a queued command failed.
};

/// The exception that the library throws.
/// what() names the argument with its value and its limit, or the device with the OpenCL status.
class CLSIGNAL_API Error : public std::runtime_error {
public:
    /// Makes an error whose what() returns `message`.
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
    /// Returns the kind of failure.
    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

}  // namespace clsignal
