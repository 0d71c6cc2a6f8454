// Kinds of device, as facts, for planning without the device.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/facts.hpp"

namespace clsignal::test {

inline runtime::DeviceFacts facts_of(const std::string& name, DeviceKind kind, std::size_t units, std::size_t local_kib,
                                     std::size_t group_size, std::size_t vector_bytes) {
    return {.device = {.name = name,
                       .kind = kind,
                       .compute_units = units,
                       .memory_bytes = std::size_t{8} << 30U,
                       .max_allocation_bytes = std::size_t{2} << 30U,
                       .local_memory_bytes = local_kib << 10U,
                       .double_precision = true,
                       .shares_host_memory = kind == DeviceKind::cpu},
            .max_group_size = group_size,
            .vector_bytes = vector_bytes,
            .cache_bytes = 16 << 20};
}

inline std::vector<runtime::DeviceFacts> typical_devices() {
    return {facts_of("narrow CPU", DeviceKind::cpu, 4, 32, 1, 16),
            facts_of("common CPU", DeviceKind::cpu, 2, 512, 4096, 32),
            facts_of("wide CPU", DeviceKind::cpu, 64, 1024, 4096, 64),
            facts_of("small GPU", DeviceKind::gpu, 8, 32, 256, 16),
            facts_of("large GPU", DeviceKind::gpu, 132, 48, 1024, 16)};
}

/// Devices that the tests cannot run, with limits like those that their drivers report for a kernel.
inline std::vector<runtime::DeviceFacts> foreign_devices() {
    const auto single_precision = [](runtime::DeviceFacts facts, bool shares_host_memory) {
        facts.device.double_precision = false;
        facts.device.shares_host_memory = shares_host_memory;
        return facts;
    };
    std::vector<runtime::DeviceFacts> all{
        facts_of("NVIDIA", DeviceKind::gpu, 132, 48, 256, 16),
        facts_of("AMD", DeviceKind::gpu, 60, 64, 256, 16),
        single_precision(facts_of("Intel Arc", DeviceKind::gpu, 512, 64, 1024, 16), false),
        single_precision(facts_of("Apple", DeviceKind::gpu, 8, 32, 256, 16), true),
        single_precision(facts_of("Mali", DeviceKind::gpu, 4, 32, 256, 16), true),
        facts_of("groups of one", DeviceKind::gpu, 4, 32, 1, 16)};
    all[4].device.max_allocation_bytes = 128 << 20;
    all[4].has_fast_local_memory = false;
    return all;
}

}  // namespace clsignal::test
