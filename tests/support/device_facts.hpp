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

}  // namespace clsignal::test
