// Whether a call's input and output share memory.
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

inline bool overlap(const ByteRange& a, const ByteRange& b) {
    return a.bytes > 0 && b.bytes > 0 && a.start < b.start + b.bytes && b.start < a.start + a.bytes;
}

}  // namespace clsignal
