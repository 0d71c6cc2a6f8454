// The devices that the library can run on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "clsignal/export.hpp"

namespace clsignal {

enum class DeviceKind { gpu, cpu, other };

struct Device {
    std::size_t index = 0;  ///< Its place in devices().
    std::string name{};
    std::string platform{};
    std::string driver{};  ///< The driver's version.
    DeviceKind kind = DeviceKind::other;
    std::size_t compute_units = 0;
    std::uint64_t memory_bytes = 0;
    std::uint64_t max_allocation_bytes = 0;
    std::uint64_t local_memory_bytes = 0;
    bool double_precision = false;
    bool shares_host_memory = false;
};

/// Every available device that compiles OpenCL C 1.2, best first: discrete GPUs, integrated GPUs, CPUs, others.
/// Broken and empty platforms are skipped. With no OpenCL runtime the list is empty.
CLSIGNAL_API std::vector<Device> devices();

}  // namespace clsignal
