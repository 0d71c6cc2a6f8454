#include "runtime/worker_stack.hpp"

#include <pthread.h>
#include <sys/resource.h>

namespace clsignal::runtime {

#ifdef __linux__
namespace {

// A stack costs address space, and memory only as far as it is used. Where address space is limited, a worker gets
// the usual size, so that a runtime with many workers can still start.
std::size_t wanted_stack_bytes() {
    rlimit address_space{};
    const bool limited = getrlimit(RLIMIT_AS, &address_space) != 0 || address_space.rlim_cur != RLIM_INFINITY;
    return std::size_t{limited ? 8U : 32U} << 20U;
}

// Returns 0 on failure.
std::size_t default_stack_bytes() {
    pthread_attr_t attributes;
    std::size_t bytes = 0;
    if (pthread_getattr_default_np(&attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return bytes;
}

void set_default_stack_bytes(std::size_t bytes) {
    pthread_attr_t attributes;
    if (pthread_getattr_default_np(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, bytes);
        pthread_setattr_default_np(&attributes);
        pthread_attr_destroy(&attributes);
    }
}

// A native kernel. Its argument block holds the address for the result.
void CL_CALLBACK report_own_stack(void* arguments) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, *static_cast<std::size_t**>(arguments));
        pthread_attr_destroy(&attributes);
    }
}

}  // namespace

LargeThreadStacks::LargeThreadStacks() {
    const std::size_t present = default_stack_bytes();
    const std::size_t wanted = wanted_stack_bytes();
    if (present != 0 && present < wanted) {
        previous_bytes_ = present;
        set_default_stack_bytes(wanted);
    }
}

LargeThreadStacks::~LargeThreadStacks() {
    if (previous_bytes_ != 0) {
        set_default_stack_bytes(previous_bytes_);
    }
}

std::size_t measure_worker_stack(const cl::Context& context, const cl::Device& device) {
    std::size_t bytes = 0;
    std::size_t* result = &bytes;
    // An adopted queue may be waiting for the application, so the measurement has a queue of its own.
    const cl::CommandQueue queue(context, device);
    if (queue() != nullptr &&
        clEnqueueNativeKernel(queue(), report_own_stack, static_cast<void*>(&result), sizeof result, 0, nullptr,
                              nullptr, 0, nullptr, nullptr) == CL_SUCCESS) {
        queue.finish();
    }
    return bytes;
}
#else
LargeThreadStacks::LargeThreadStacks() = default;

LargeThreadStacks::~LargeThreadStacks() = default;

// A runtime's workers are taken to have the default size.
std::size_t measure_worker_stack(const cl::Context& /*context*/, const cl::Device& /*device*/) {
    pthread_attr_t attributes;
    std::size_t bytes = 0;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return bytes;
}
#endif

}  // namespace clsignal::runtime
