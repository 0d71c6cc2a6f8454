// The stacks of a CPU runtime's worker threads, which hold the private memory of a whole work-group.
#pragma once

#include <cstddef>

#include "runtime/opencl.hpp"

namespace clsignal::runtime {

/// Raises the default stack size of the process's new threads for a scope, so that a runtime which starts its workers
/// in that scope does not depend on `ulimit -s`. Does nothing where the C library has no such default.
/// Scopes on different threads must not overlap.
class LargeThreadStacks {
public:
    LargeThreadStacks();
    LargeThreadStacks(const LargeThreadStacks&) = delete;
    LargeThreadStacks(LargeThreadStacks&&) = delete;
    LargeThreadStacks& operator=(const LargeThreadStacks&) = delete;
    LargeThreadStacks& operator=(LargeThreadStacks&&) = delete;
    ~LargeThreadStacks();

private:
    std::size_t previous_bytes_ = 0;  ///< 0 if the default was left as it was.
};

/// The stack size of the thread that runs the device's kernels, or 0 if the device cannot tell.
/// The application may have started the runtime itself, so the size is measured on that thread.
std::size_t measure_worker_stack(const cl::Context& context, const cl::Device& device);

}  // namespace clsignal::runtime
