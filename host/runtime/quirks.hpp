// The only place in the library that names vendors and drivers.
#pragma once

#include <string_view>

namespace clsignal::runtime {

inline constexpr std::string_view runtime_advice =
    "Install an OpenCL runtime: PoCL for any CPU (Debian and Ubuntu: apt install pocl-opencl-icd; Fedora: dnf "
    "install pocl), or the GPU's driver (nvidia-opencl-icd, intel-opencl-icd, mesa-opencl-icd or AMD's ROCm)";

/// PoCL prints a count of a program's warnings to the application's standard error, hence -w. Flushing denormals
/// keeps a decaying signal from slowing a CPU down.
inline constexpr std::string_view build_options = "-cl-std=CL1.2 -w -cl-denorms-are-zero";

/// Processes that fill an empty PoCL cache at the same moment can make each other's builds fail.
inline constexpr int build_attempts = 2;

}  // namespace clsignal::runtime
