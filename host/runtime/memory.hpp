// The properties of a buffer object that the checks of a call's operands need.
#pragma once

#include <cstddef>

#include "runtime/engine.hpp"

namespace clsignal::runtime {

struct MemoryFacts {
    /// Identifies the underlying allocation. Sub-buffers of one buffer have the same value, and so may overlap.
    const void* allocation;
    /// Where the buffer object starts within the allocation.
    std::size_t origin_bytes;
    bool read_only;
};

MemoryFacts facts_of(const Memory& memory);

}  // namespace clsignal::runtime
