// What the checks of a call need to know of a buffer object.
#pragma once

#include <cstddef>

#include "runtime/engine.hpp"

namespace clsignal::runtime {

struct MemoryFacts {
    /// Equal for two buffer objects if they can share bytes, as an application's sub-buffers can.
    const void* allocation;
    /// Where the buffer object starts within the allocation.
    std::size_t origin_bytes;
    bool read_only;
};

MemoryFacts facts_of(const Memory& memory);

}  // namespace clsignal::runtime
