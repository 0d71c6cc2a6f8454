#include "runtime/shared_device.hpp"

#include <mutex>
#include <vector>

namespace clsignal::runtime {
namespace {

// The list holds no OpenCL handle itself, so nothing is released at exit.
struct OpenDevices {
    std::mutex mutex;
    std::vector<std::weak_ptr<SharedDevice>> list;
};

// Never destroyed, since the destructor of a static object may open a context.
OpenDevices& open_devices() {
    static OpenDevices& devices = *new OpenDevices;
    return devices;
}

}  // namespace

std::shared_ptr<SharedDevice> share_device(const FoundDevice& found) {
    const DeviceHandle& handle = *found.handle;
    const bool is_adopted = handle.adopted_queue() != nullptr;
    cl_int status = CL_SUCCESS;
    const cl::Context adopted = is_adopted ? handle.adopted_queue.getInfo<CL_QUEUE_CONTEXT>(&status) : cl::Context();
    check(status, found.facts.device.name, "describe its queue");

    OpenDevices& devices = open_devices();
    const std::scoped_lock lock(devices.mutex);
    std::erase_if(devices.list, [](const auto& entry) { return entry.expired(); });
    for (const auto& entry : devices.list) {
        std::shared_ptr<SharedDevice> shared = entry.lock();
        if (shared && !shared->has_failed && shared->device() == handle.device() &&
            (is_adopted ? shared->context() == adopted() : !shared->is_adopted)) {
            return shared;
        }
    }
    auto shared = std::make_shared<SharedDevice>();
    shared->device = handle.device;
    shared->context = is_adopted ? adopted : cl::Context(handle.device, nullptr, nullptr, nullptr, &status);
    shared->is_adopted = is_adopted;
    check(status, found.facts.device.name, "create a context");
    devices.list.push_back(shared);
    return shared;
}

}  // namespace clsignal::runtime
