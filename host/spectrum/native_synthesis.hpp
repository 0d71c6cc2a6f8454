// Istft on the calling thread: what cl/spectrum/overlap_add.cl and its FFT do on a device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "spectrum/istft_problem.hpp"

namespace clsignal::spectrum {

class NativeSynthesis {
public:
    /// `problem` must outlive the result.
    static std::unique_ptr<NativeSynthesis> make(const runtime::DeviceFacts& facts, const SynthesisProblem& problem);

    NativeSynthesis() = default;
    NativeSynthesis(const NativeSynthesis&) = delete;
    NativeSynthesis(NativeSynthesis&&) = delete;
    NativeSynthesis& operator=(const NativeSynthesis&) = delete;
    NativeSynthesis& operator=(NativeSynthesis&&) = delete;
    virtual ~NativeSynthesis() = default;

    /// Writes a hop of samples for each frame. `earlier` is the number of the stream's frames before these.
    virtual void add_frames(const call::View& input, std::size_t frames, std::uint64_t earlier,
                            const call::View& output) = 0;
    /// Writes the samples that are unfinished after the stream's `frames` frames.
    virtual void write_tail(std::uint64_t frames, const call::View& output) = 0;

    /// The sums of one channel's size - hop unfinished samples.
    [[nodiscard]] virtual std::byte* carry(std::size_t channel) = 0;
};

}  // namespace clsignal::spectrum
