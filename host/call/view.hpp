// Where an operator's kernels find their data.
#pragma once

#include <cstddef>

#include "runtime/engine.hpp"

namespace clsignal::call {

/// A position in device memory. Both numbers count elements.
struct View {
    const runtime::Memory* memory = nullptr;
    std::size_t offset = 0;
    /// From the first element of one channel to the first element of the next. Only streams use it.
    std::size_t pitch = 1;

    [[nodiscard]] View advanced(std::size_t elements) const { return {memory, offset + elements, pitch}; }
};

}  // namespace clsignal::call
