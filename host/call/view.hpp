// Where an operator finds its data.
#pragma once

#include <cstddef>
#include <limits>

#include "runtime/engine.hpp"

namespace clsignal::call {

/// The crossover of an operator that has no device path.
inline constexpr std::size_t always_native = std::numeric_limits<std::size_t>::max();

/// A position in device memory, or in host memory for a native call. Both numbers count elements.
struct View {
    const runtime::Memory* memory = nullptr;
    std::size_t offset = 0;
    /// From the first element of one channel to the first element of the next. Only streams use it.
    std::size_t pitch = 1;
    /// If set, `host` replaces `memory`, and the operator does the work before it returns.
    bool is_native = false;
    std::byte* host = nullptr;

    /// Only an output is written to, and an output comes from mutable memory.
    static View on_host(const void* start, std::size_t pitch = 1) {
        return {nullptr, 0, pitch, true, static_cast<std::byte*>(const_cast<void*>(start))};
    }

    [[nodiscard]] View advanced(std::size_t elements) const {
        return {memory, offset + elements, pitch, is_native, host};
    }

    /// The host address of the element `index` elements after this position. Null if the view has no memory.
    [[nodiscard]] std::byte* address(std::size_t element_bytes, std::size_t index = 0) const {
        return host == nullptr ? nullptr : host + (offset + index) * element_bytes;
    }
};

}  // namespace clsignal::call
