// The device properties that planning may depend on, as plain data.
#pragma once

#include <cstddef>

#include "clsignal/device.hpp"

namespace clsignal::runtime {

struct DeviceFacts {
    Device device{};
    std::size_t max_group_size = 1;
    std::size_t vector_bytes = 16;    ///< The width of the device's SIMD registers: 16, 32 or 64.
    std::size_t cache_bytes = 0;      ///< The last-level cache.
    bool compiler_extensions = true;  ///< False restricts kernels to plain OpenCL C (cl/common/prelude.cl).
    /// If not 0, the driver silently ends a work-item's loops after this many iterations in total.
    std::size_t max_loop_steps = 0;
    std::size_t worker_stack_bytes = 0;    ///< If not 0, a work-group's private memory must fit a stack of this size.
    std::size_t native_vector_bytes = 64;  ///< The widest vectors that the host's native loops may use, if it has them.
    /// False for a GPU whose local memory is only cached global memory.
    bool has_fast_local_memory = true;

    [[nodiscard]] bool is_gpu() const { return device.kind == DeviceKind::gpu; }
    /// Whether a `group` kernel may be planned with work-groups of this size.
    /// A group of one would idle nearly all of a GPU, so a GPU gets that size only if it allows few others.
    [[nodiscard]] bool allows_group(std::size_t items) const {
        return items <= max_group_size && (items > 1 || !is_gpu() || max_group_size < 64);
    }

    /// Whether the device prefers the `lanes` kernels, which use explicit SIMD vectors, to the `group` kernels.
    [[nodiscard]] bool suits_lanes() const { return device.kind == DeviceKind::cpu && max_loop_steps == 0; }
};

}  // namespace clsignal::runtime
