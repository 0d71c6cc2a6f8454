// Where a call's input and output lie: whether they share memory, and whether kernels can use it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace clsignal {

struct ByteRange {
    std::uintptr_t start;
    std::size_t bytes;
};

inline ByteRange host_range(const void* start, std::size_t bytes) {
    return {std::bit_cast<std::uintptr_t>(start), bytes};
}

/// Kernels load whole samples, and std::complex is only aligned for its parts.
inline bool is_aligned(const void* address, std::size_t sample_bytes) {
    return std::bit_cast<std::uintptr_t>(address) % sample_bytes == 0;
}

inline bool overlap(const ByteRange& a, const ByteRange& b) {
    return a.bytes > 0 && b.bytes > 0 && a.start < b.start + b.bytes && b.start < a.start + a.bytes;
}

}  // namespace clsignal
