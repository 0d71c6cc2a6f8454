#include "runtime/memory.hpp"

#include "runtime/opencl.hpp"

namespace clsignal::runtime {

MemoryFacts facts_of(const Memory& memory) {
    return {memory.parent == nullptr ? memory.buffer() : memory.parent, memory.origin_bytes, memory.read_only};
}

}  // namespace clsignal::runtime
