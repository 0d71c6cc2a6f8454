// Device memory that is kept from call to call.
#pragma once

#include <cstddef>

#include "runtime/engine.hpp"

namespace clsignal::runtime {

/// The memory never shrinks. Growing discards the contents.
class Scratch {
public:
    const Memory* reserve(Engine& engine, std::size_t bytes) {
        if (bytes > bytes_) {
            memory_ = engine.allocate(bytes, "scratch memory");
            bytes_ = bytes;
        }
        return memory_.get();
    }

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    MemoryPtr memory_;
    std::size_t bytes_ = 0;
};

}  // namespace clsignal::runtime
