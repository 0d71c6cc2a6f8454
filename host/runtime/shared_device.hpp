// What all the engines on one device share: the OpenCL context, and the programs that were built in it.
#pragma once

#include <atomic>
#include <memory>

#include "runtime/discovery.hpp"
#include "runtime/opencl.hpp"
#include "runtime/program_cache.hpp"

namespace clsignal::runtime {

struct SharedDevice {
    cl::Device device;
    cl::Context context;
    bool is_adopted = false;  ///< Whether the OpenCL context belongs to the application.
    ProgramCache programs{};
    /// Set when a command has failed. Some drivers then fail every later command of the OpenCL context.
    std::atomic<bool> has_failed = false;
};

/// Returns what another living engine has for this device, or else opens the device.
/// An adopted queue shares only with the queues of the same OpenCL context. A device that has failed is opened anew.
std::shared_ptr<SharedDevice> share_device(const FoundDevice& found);

}  // namespace clsignal::runtime
