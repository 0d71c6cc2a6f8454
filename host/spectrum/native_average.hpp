// Welch's averaging on the calling thread: what cl/spectrum/average.cl and its FFT do on a device.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "spectrum/welch_problem.hpp"

namespace clsignal::spectrum {

class NativeAverage {
public:
    static std::unique_ptr<NativeAverage> make(const runtime::DeviceFacts& facts, const Problem& problem);

    NativeAverage() = default;
    NativeAverage(const NativeAverage&) = delete;
    NativeAverage(NativeAverage&&) = delete;
    NativeAverage& operator=(const NativeAverage&) = delete;
    NativeAverage& operator=(NativeAverage&&) = delete;
    virtual ~NativeAverage() = default;

    /// Sets the sums to zero.
    virtual void clear() = 0;
    /// Adds the powers of `count` frames, which start a hop apart.
    virtual void add_frames(const std::byte* first, std::size_t count) = 0;
    /// Writes the spectrum, given the number of frames in the sums.
    virtual void write_mean(std::size_t frames, std::byte* spectrum) = 0;

    /// The device keeps its sums in slices. Each slice is a row of sums and a row of their rounding errors.
    /// add_slices() adds such slices, with rows `pitch` bins apart, and write_slice() writes the sums as one slice.
    virtual void add_slices(std::span<const std::byte> slices, std::size_t pitch) = 0;
    virtual void write_slice(std::byte* slice, std::size_t pitch) const = 0;
};

}  // namespace clsignal::spectrum
