// The element-wise steps on the calling thread: what cl/pipeline/elementwise.cl does on a device, without a user's map.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "stream/oscillators.hpp"

namespace clsignal::pipeline {

struct Problem;

class NativeSteps {
public:
    static std::unique_ptr<NativeSteps> make(const runtime::DeviceFacts& facts, const Problem& problem,
                                             double zero_point);

    NativeSteps() = default;
    NativeSteps(const NativeSteps&) = delete;
    NativeSteps(NativeSteps&&) = delete;
    NativeSteps& operator=(const NativeSteps&) = delete;
    NativeSteps& operator=(NativeSteps&&) = delete;
    virtual ~NativeSteps() = default;

    /// `position` is the index of the first frame in the stream.
    virtual void run(const call::View& input, std::size_t frames, const call::View& output, std::uint64_t position,
                     const stream::Oscillators& oscillators) = 0;
    virtual void set_gain(double gain) = 0;
};

}  // namespace clsignal::pipeline
