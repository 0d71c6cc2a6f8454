// The choice of the device for a block.
#include <gnuradio/clsignal/stream_block.h>

#include <clsignal/device.hpp>
#include <cstdlib>

#include "runner.hpp"

namespace gr::clsignal {
namespace {

// Long enough that a device's fixed cost of tens of microseconds is a small part of a call.
constexpr std::size_t device_call_frames = 1 << 18;

// With default buffers every call on a CPU is native, so compiling kernels for a CPU would only delay the start.
std::string selector_for(const std::string& device, bool needs_opencl) {
    const char* const variable = std::getenv("CLSIGNAL_DEVICE");
    if (!device.empty() || needs_opencl || (variable != nullptr && *variable != '\0')) {
        return device;
    }
    const std::vector<::clsignal::Device> found = ::clsignal::devices();
    return !found.empty() && found.front().kind == ::clsignal::DeviceKind::gpu ? "" : "native";
}

}  // namespace

placement::placement(const std::string& device, bool needs_opencl)
    : context(selector_for(device, needs_opencl)),
      block_size(context.device().name == "native" ? default_call_frames : device_call_frames) {}

}  // namespace gr::clsignal
