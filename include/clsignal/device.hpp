// The devices that the library can run on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "clsignal/export.hpp"

namespace clsignal {

/// The type of an OpenCL device. `other` covers accelerators that are neither a GPU nor a CPU.
enum class DeviceKind { gpu, cpu, other };

/// The name and the limits of an OpenCL device. Pass a Device to Context to open the device.
struct Device {
    /// The device's index in devices().
    std::size_t index = 0;
    /// The device's name, as the driver reports it.
    std::string name{};
    /// The name of the OpenCL platform that provides the device.
    std::string platform{};
    /// The driver's version.
    std::string driver{};
    /// Whether the device is a GPU, a CPU or another accelerator.
    DeviceKind kind = DeviceKind::other;
    /// The number of OpenCL compute units, such as a CPU's hardware threads or a GPU's multiprocessors.
    std::size_t compute_units = 0;
    /// The size of the device's global memory.
    std::uint64_t memory_bytes = 0;
    /// The size of the largest single buffer.
    std::uint64_t max_allocation_bytes = 0;
    /// The size of the local memory that one work-group can use.
    std::uint64_t local_memory_bytes = 0;
    /// True if the device can process f64 and cf64 samples.
    bool double_precision = false;
    /// True if the device's memory is the host's, so that no data crosses a bus. A GPU's driver may still copy a span.
    bool shares_host_memory = false;
};

/// Returns every available device that compiles OpenCL C 1.2.
/// The order is discrete GPUs, integrated GPUs, CPUs, and then other devices.
/// Broken and empty platforms are skipped. With no OpenCL runtime, the list is empty.
CLSIGNAL_API std::vector<Device> devices();

}  // namespace clsignal
