// The transform of frames on the calling thread: what cl/spectrum/segments.cl and its FFT do on a device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "spectrum/problem.hpp"

namespace clsignal::spectrum {

class NativeAnalysis {
public:
    static std::unique_ptr<NativeAnalysis> make(const runtime::DeviceFacts& facts, const Problem& problem,
                                                std::size_t pitch);

    NativeAnalysis() = default;
    NativeAnalysis(const NativeAnalysis&) = delete;
    NativeAnalysis(NativeAnalysis&&) = delete;
    NativeAnalysis& operator=(const NativeAnalysis&) = delete;
    NativeAnalysis& operator=(NativeAnalysis&&) = delete;
    virtual ~NativeAnalysis() = default;

    /// Transforms `count` frames of one channel, which start a hop apart. The spectra are `pitch` bins apart.
    virtual void transform(const std::byte* first, std::size_t count, std::byte* spectra) = 0;
};

/// The frames of one channel that are transformed before the next channel's, so that their data stays in the cache.
inline std::size_t frames_together(const Problem& problem) {
    return std::clamp<std::size_t>(4096 / problem.bins(), 1, 16);
}

}  // namespace clsignal::spectrum
