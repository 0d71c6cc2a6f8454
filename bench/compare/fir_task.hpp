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

/// A peer's direct form is not tried with more taps, where it is far behind FFT convolution and takes seconds to time.
inline constexpr std::size_t most_direct_taps = 300;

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

/// The response is advanced by the overlap, so that a segment's good output comes first. Segments start on
/// 64-byte boundaries.
struct Segmenting {
    std::size_t size;
    std::size_t overlap;
    std::size_t hop;
    std::size_t count;
    clsignal::AlignedVector<cf32> advanced_taps;

    Segmenting(const FirTask& task, std::size_t fft_size)
        : size(fft_size),
          overlap((task.taps.size() + 6) / 8 * 8),
          hop(size - overlap),
          count((task.samples + hop - 1) / hop),
          advanced_taps(size) {
        for (std::size_t k = 0; k < task.taps.size(); ++k) {
            advanced_taps[(k + hop) % size] = task.taps[k] / static_cast<float>(size);
        }
    }
};

/// Transform sizes worth trying: powers of two from twice the taps on, until one segment holds the whole call.
std::vector<std::size_t> segment_sizes(const FirTask& task, std::size_t count);

/// Tries the first `size_count` transform sizes.
Rival host_overlap_save(FirTask& task, const HostPeer& peer, std::size_t size_count);
Rival device_overlap_save(FirTask& task, const RawDevice& raw, const DevicePeer& peer);
Rival volk_direct(FirTask& task);
Rival ipp_filter(FirTask& task);
Rival liquid_filter(FirTask& task);

}  // namespace compare
