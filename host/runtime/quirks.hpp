// Workarounds for particular drivers. This file and quirks.cpp are the only ones that name vendors and drivers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/facts.hpp"
#include "runtime/source.hpp"

namespace clsignal::runtime {

inline constexpr std::string_view runtime_advice =
    "Install an OpenCL runtime: PoCL for any CPU (Debian and Ubuntu: apt install pocl-opencl-icd; Fedora: dnf "
    "install pocl), or the GPU's driver (nvidia-opencl-icd, intel-opencl-icd, mesa-opencl-icd or AMD's ROCm)";

/// -w stops PoCL from printing a count of warnings to the application's standard error.
/// Flushing denormals to zero keeps a decaying signal from slowing a CPU down.
inline constexpr std::string_view build_options = "-cl-std=CL1.2 -w -cl-denorms-are-zero";

/// Processes that fill an empty PoCL cache at the same moment can make each other's builds fail.
inline constexpr int build_attempts = 2;

/// Corrects the reported limits of Mesa's llvmpipe, a CPU device that runs kernels as shaders.
/// llvmpipe reports larger work-groups than it allows some kernels, and silently ends long loops.
inline DeviceFacts with_quirks(DeviceFacts facts) {
    if (facts.device.name.starts_with("llvmpipe")) {
        facts.max_group_size = std::min<std::size_t>(facts.max_group_size, 32);
        facts.max_loop_steps = 65535;
    }
    return facts;
}

/// Whether loading a cached binary was measured to be faster than a build on this runtime.
/// PoCL and the GPU vendors' drivers keep caches of their own.
bool gains_from_binaries(const Device& device);

/// Whether polling a short command was measured to be faster than sleeping until the command ends.
/// On Intel's runtime for CPUs, polling slows the command down.
bool gains_from_polling(const Device& device);

/// False for Oclgrind: clFFT releases its kernels at exit, when Oclgrind has already destroyed its own state.
inline bool survives_clfft(const Device& device) { return device.platform != "Oclgrind"; }

/// Whether the device's limits let clFFT plan an axis of `length` points. Beyond them, an assertion in clFFT ends the
/// process.
bool clfft_can_plan(const DeviceFacts& facts, std::size_t length, std::size_t scalar_bytes);

/// PoCL allocates a CPU's buffer at its first use, and aborts if that fails. With CL_MEM_ALLOC_HOST_PTR, PoCL
/// allocates the same memory at once and returns an error.
bool aborts_on_deferred_allocation(const Device& device);

/// PoCL keeps the private memory of a CPU's work-group on the stack of one worker thread. PoCL neither reports the
/// amount nor checks that the amount fits.
bool runs_groups_on_thread_stacks(const Device& device);

/// The alignment from which the runtime is known to run kernels in the borrowed host memory itself, or 0 if unknown.
/// OpenCL allows a runtime to work on a copy, even if the device shares the host's memory.
/// Intel's runtime for CPUs does copy a large input that is not aligned to 128 bytes.
std::size_t zero_copy_alignment(const Device& device);

/// The largest group in which the program's private memory fits DeviceFacts::worker_stack_bytes, by a cautious
/// estimate.
std::size_t largest_group_on_stack(const DeviceFacts& facts, const Program& program);

/// The cause and the remedy, if the platform's runtime cannot write its own cache. PoCL then lists no device, or fails
/// every build with an empty log.
std::optional<std::string> runtime_cache_fault(std::string_view platform);

}  // namespace clsignal::runtime
