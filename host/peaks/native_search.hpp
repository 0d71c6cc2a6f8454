// Peaks on the calling thread.
#pragma once

#include <cstddef>
#include <memory>

#include "peaks/problem.hpp"

namespace clsignal::peaks {

class NativeSearch {
public:
    static std::unique_ptr<NativeSearch> make(const runtime::DeviceFacts& facts, const Problem& problem,
                                              double zero_point);

    NativeSearch() = default;
    NativeSearch(const NativeSearch&) = delete;
    NativeSearch(NativeSearch&&) = delete;
    NativeSearch& operator=(const NativeSearch&) = delete;
    NativeSearch& operator=(NativeSearch&&) = delete;
    virtual ~NativeSearch() = default;

    /// Adds the peaks of `units` units to an empty list, whose capacity is the problem's max_peaks.
    virtual void run(const std::byte* input, std::size_t units, PeakList& list) = 0;
};

}  // namespace clsignal::peaks
