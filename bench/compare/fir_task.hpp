// One filtering job on cf32, and the rivals that can do it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "clsignal/clsignal.hpp"
#include "compare/contest.hpp"
#include "compare/transforms.hpp"

namespace compare {

using clsignal::cf32;

struct FirTask {
    FirTask(std::size_t tap_count, bool has_complex_taps, std::size_t sample_count, std::size_t thread_count);

    /// The first sample. Zeros lie before it and after the last, as far as any transform reaches.
    [[nodiscard]] const cf32* input() const { return padded_input.data() + margin; }
    [[nodiscard]] std::span<std::byte> output_bytes() {
        return std::as_writable_bytes(std::span(output).first(samples));
    }
    [[nodiscard]] std::vector<float> real_taps() const;

    /// Against the direct sum in double precision, at both ends and at scattered outputs. NaN anywhere counts.
    [[nodiscard]] double error(std::span<const std::byte> result) const;

    /// An entry for work that writes `output` and keeps no state.
    [[nodiscard]] Entry host_entry(std::string setting, const std::function<void()>& run);

    bool complex_taps;
    std::size_t samples;
    std::size_t threads;
    std::size_t margin;
    std::vector<cf32> taps;
    clsignal::AlignedVector<cf32> padded_input;
    clsignal::AlignedVector<cf32> output;
};

/// Transform sizes worth trying: powers of two from twice the taps on.
std::vector<std::size_t> segment_sizes(const FirTask& task, std::size_t count);

Rival host_overlap_save(FirTask& task, const HostPeer& peer);
Rival device_overlap_save(FirTask& task, const RawDevice& raw, const DevicePeer& peer);
Rival volk_direct(FirTask& task);
Rival liquid_filter(FirTask& task);

}  // namespace compare
