// The only place in the library that names vendors and drivers.
#pragma once

#include <algorithm>
#include <string_view>

#include "runtime/facts.hpp"

namespace clsignal::runtime {

inline constexpr std::string_view runtime_advice =
    "Install an OpenCL runtime: PoCL for any CPU (Debian and Ubuntu: apt install pocl-opencl-icd; Fedora: dnf "
    "install pocl), or the GPU's driver (nvidia-opencl-icd, intel-opencl-icd, mesa-opencl-icd or AMD's ROCm)";

/// PoCL prints a count of a program's warnings to the application's standard error, hence -w. Flushing denormals
/// keeps a decaying signal from slowing a CPU down.
inline constexpr std::string_view build_options = "-cl-std=CL1.2 -w -cl-denorms-are-zero";

/// Processes that fill an empty PoCL cache at the same moment can make each other's builds fail.
inline constexpr int build_attempts = 2;

/// Mesa's llvmpipe is a CPU that runs kernels as shaders. It reports larger groups than some kernels are allowed.
inline DeviceFacts with_quirks(DeviceFacts facts) {
    if (facts.device.name.starts_with("llvmpipe")) {
        facts.max_group_size = std::min<std::size_t>(facts.max_group_size, 32);
        facts.max_loop_steps = 65535;
    }
    return facts;
}

/// The runtimes on which loading a binary was measured to be quicker than a build. PoCL and the GPU vendors'
/// drivers keep caches of their own.
inline bool gains_from_binaries(const Device& device) {
    return device.platform == "rusticl" || (device.kind == DeviceKind::cpu && device.platform.starts_with("Intel"));
}

/// clFFT releases its kernels as the process ends, when Oclgrind has already destroyed its own state.
inline bool survives_clfft(const Device& device) { return device.platform != "Oclgrind"; }

}  // namespace clsignal::runtime
