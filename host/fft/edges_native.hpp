// An Extension on the calling thread.
#pragma once

#include <cstddef>
#include <memory>

#include "fft/edges.hpp"

namespace clsignal::fft {

class NativeExtension {
public:
    static std::unique_ptr<NativeExtension> make(const runtime::DeviceFacts& facts, const ExtensionProblem& problem,
                                                 double zero_point);

    NativeExtension() = default;
    NativeExtension(const NativeExtension&) = delete;
    NativeExtension(NativeExtension&&) = delete;
    NativeExtension& operator=(const NativeExtension&) = delete;
    NativeExtension& operator=(NativeExtension&&) = delete;
    virtual ~NativeExtension() = default;

    /// The input and the output may have any alignment.
    virtual void run(const std::byte* input, std::size_t blocks, std::byte* output, void* baselines) = 0;
};

}  // namespace clsignal::fft
