// One job of resampling at a real ratio, and the peer that can do it.
#pragma once

#include <cstddef>
#include <span>

#include "clsignal/clsignal.hpp"
#include "compare/contest.hpp"

namespace compare {

/// Every rival compensates its delay, so the last few outputs of a first call are missing.
struct AnyRatioTask {
    static constexpr double input_rate_hz = 44'100;

    [[nodiscard]] double ratio() const { return output_rate_hz / input_rate_hz; }

    double output_rate_hz;
    std::size_t channels;  ///< Interleaved.
    std::size_t frames;
    clsignal::AlignedVector<float> input{};
    clsignal::AlignedVector<float> output{};
};

Rival soxr_resampler(AnyRatioTask& task);

}  // namespace compare
