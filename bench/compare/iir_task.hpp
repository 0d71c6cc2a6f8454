// One recursive filtering job on interleaved f32 channels, and the rivals that can do it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clsignal/clsignal.hpp"
#include "compare/contest.hpp"

namespace compare {

struct IirTask {
    /// The input is white noise.
    IirTask(std::vector<clsignal::Section> cascade, std::size_t sample_count, std::size_t channel_count = 1);

    [[nodiscard]] std::span<std::byte> output_bytes() { return std::as_writable_bytes(std::span(output)); }

    /// Against the difference equations in double precision, at every output.
    [[nodiscard]] double error(std::span<const std::byte> result) const;

    std::vector<clsignal::Section> sections;
    std::size_t channels;
    clsignal::AlignedVector<float> input;
    clsignal::AlignedVector<float> output;
};

/// IPP's biquad cascade on one channel. IPP cannot divide a channel among threads.
Rival ipp_biquads(IirTask& task);

}  // namespace compare
