// The exception that every part of the library throws.
#pragma once

#include <stdexcept>
#include <string>

#include "clsignal/export.hpp"

namespace clsignal {

enum class ErrorCode {
    invalid_argument,  ///< The caller's mistake. The call changed nothing.
    no_device,         ///< No OpenCL runtime, or no device that matches the selector.
    unsupported,       ///< A valid request that this device cannot run, or not in the way that was forced.
    out_of_memory,     ///< More memory than the device has, or than it allows in one allocation.
    build_failed,      ///< The device's compiler refused a kernel. The text holds its log.
    device_failure,    ///< An OpenCL call or a queued command failed.
};

class CLSIGNAL_API Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

}  // namespace clsignal
