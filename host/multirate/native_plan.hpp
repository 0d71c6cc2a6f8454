// A resampler, a down-converter or a channelizer that is ready to run on the calling thread.
#pragma once

#include <memory>

#include "clsignal/fft.hpp"
#include "multirate/problem.hpp"
#include "stream/kernel_call.hpp"

namespace clsignal::multirate {

class NativePlan {
public:
    /// Only a channelizer has a detector.
    static std::unique_ptr<NativePlan> make(const runtime::DeviceFacts& facts, const Problem& problem,
                                            const stream::Taps& taps, Detect detect);

    NativePlan() = default;
    NativePlan(const NativePlan&) = delete;
    NativePlan(NativePlan&&) = delete;
    NativePlan& operator=(const NativePlan&) = delete;
    NativePlan& operator=(NativePlan&&) = delete;
    virtual ~NativePlan() = default;

    /// Computes the outputs of one row of the history. The tile's input is already in the row.
    virtual void run(const stream::NativeTile& tile, std::size_t row) = 0;
};

/// The input frames that the native path takes at a time.
std::size_t native_tile_frames(const Problem& problem);

}  // namespace clsignal::multirate
