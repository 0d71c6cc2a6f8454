// The checks of a native call's two spans, which must cost next to nothing.
// The checks only say whether a call is valid. An invalid call goes to validate(), which names the fault.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "call/view.hpp"
#include "clsignal/any/span.hpp"

namespace clsignal::call {

/// What a call needs of one span.
struct SpanRequirement {
    SampleType type = SampleType::f32;
    std::size_t samples = 0;
    std::size_t bytes = 0;  ///< From the first sample that the call uses to the end of the last.
};

template <class Span>
bool satisfies(const Span& span, const SpanRequirement& need) {
    return span.type == need.type && span.size >= need.samples && (span.data != nullptr || span.size == 0);
}

/// Whether the two ranges of bytes overlap.
inline bool overlap(const void* a, std::size_t a_bytes, const void* b, std::size_t b_bytes) {
    const auto a_start = std::bit_cast<std::uintptr_t>(a);
    const auto b_start = std::bit_cast<std::uintptr_t>(b);
    const bool reaches = a_start <= b_start ? b_start - a_start < a_bytes : a_start - b_start < b_bytes;
    return reaches && a_bytes > 0 && b_bytes > 0;
}

}  // namespace clsignal::call
