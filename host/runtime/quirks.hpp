// Workarounds for particular drivers. This file and quirks.cpp are the only ones that name vendors and drivers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

/// Whether the library should keep this runtime's binaries on disk.
/// Loading a binary was measured to be faster than a build on rusticl and on Intel's runtime for CPUs.
/// AMD's driver has no disk cache in its source of 2024. PoCL and the other drivers keep caches of their own.
bool gains_from_binaries(const Device& device);

/// Whether polling a short command was measured to be faster than sleeping until the command ends.
/// On Intel's runtime for CPUs, polling slows the command down.
bool gains_from_polling(const Device& device);

/// False for Oclgrind: clFFT releases its kernels at exit, when Oclgrind has already destroyed its own state.
inline bool survives_clfft(const Device& device) { return device.platform != "Oclgrind"; }

/// Whether the device's limits let clFFT plan an axis of `length` points. Beyond them, an assertion in clFFT ends the
/// process.
bool clfft_can_plan(const DeviceFacts& facts, std::size_t length, std::size_t scalar_bytes);

/// Whether buffers are made with CL_MEM_ALLOC_HOST_PTR.
/// Without that flag, PoCL allocates a CPU's buffer at its first use, and aborts if the allocation fails.
/// Arm's guide asks for the flag on Mali, whose memory is the host's.
bool needs_host_allocation(const Device& device);

/// A cache line. A GPU may need the address and the size of borrowed memory to be multiples of this many bytes.
inline constexpr std::size_t borrowing_granule = 64;

/// Whether a kernel should get this range of the host's memory through CL_MEM_USE_HOST_PTR.
/// Among GPUs, only Intel's integrated ones are known to work in such memory, and only in whole cache lines.
/// Mali copies the memory. AMD's driver lets a discrete card read the memory across the bus, at every access.
bool should_borrow(const Device& device, std::uintptr_t address, std::size_t bytes);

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
