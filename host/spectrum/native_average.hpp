// The averaging of Welch and CrossSpectra on the calling thread.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "spectrum/problem.hpp"

namespace clsignal::spectrum {

class NativeAverage {
public:
    /// `problem` must outlive the result.
    static std::unique_ptr<NativeAverage> make(const runtime::DeviceFacts& facts, const Problem& problem);

    NativeAverage() = default;
    NativeAverage(const NativeAverage&) = delete;
    NativeAverage(NativeAverage&&) = delete;
    NativeAverage& operator=(const NativeAverage&) = delete;
    NativeAverage& operator=(NativeAverage&&) = delete;
    virtual ~NativeAverage() = default;

    /// Sets the sums to zero.
    virtual void clear() = 0;
    /// Adds the powers or the products of `count` frames, which start a hop apart.
    virtual void add_frames(const call::View& first, std::size_t count) = 0;
    /// Writes each output channel's spectrum, given the number of frames in the sums.
    virtual void write_mean(std::size_t frames, const call::View& output) = 0;

    /// The device keeps a row of sums and a row of their rounding errors.
    /// A row has `pitch` scalars for each output channel.
    virtual void add_device_sums(std::span<const std::byte> bytes, std::size_t pitch) = 0;
    virtual void write_device_sums(std::byte* bytes, std::size_t pitch) const = 0;
};

}  // namespace clsignal::spectrum
