// One multirate job with real taps, and the peers that can do it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clsignal/clsignal.hpp"
#include "compare/contest.hpp"

namespace compare {

using clsignal::cf32;

template <class In>
struct MultirateTask {
    static constexpr std::size_t margin = 1 << 16;

    /// The first sample. Zeros lie before it and after the last.
    [[nodiscard]] In* input() { return padded_input.data() + margin; }
    [[nodiscard]] std::span<std::byte> output_bytes() {
        return std::as_writable_bytes(std::span(output).first(outputs));
    }

    std::size_t samples;
    std::size_t threads;
    std::size_t up;
    std::size_t down;
    std::size_t branches;  ///< Branch k is mixed down by `frequency` + k / `branches`.
    double frequency;
    std::vector<float> taps;
    std::size_t outputs = 0;
    clsignal::AlignedVector<In> padded_input{};
    clsignal::AlignedVector<cf32> output{};
};

Rival volk_down_converter(MultirateTask<clsignal::ci16>& task);
Rival liquid_resampler(MultirateTask<cf32>& task);
Rival liquid_channelizer(MultirateTask<cf32>& task);

}  // namespace compare
