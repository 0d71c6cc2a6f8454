// How a stream is divided into overlapping frames, and the transform of those frames.
#pragma once

#include <cstdint>
#include <vector>

#include "clsignal/spectrum.hpp"
#include "fft/transform.hpp"

namespace clsignal::spectrum {

/// The checked options of an STFT, with the defaults filled in.
struct Framing {
    std::size_t size = 1;
    std::size_t hop = 1;
    std::size_t fft_size = 1;
    std::vector<double> window{};  ///< Empty for a rectangular window.
    double scale = 1;              ///< The factor on each bin's amplitude.
    bool shift = false;
    std::size_t block_size = 0;
    double zero_point = 0;

    [[nodiscard]] std::size_t bins(SampleType input) const {
        return format_of(input).parts == 1 ? fft_size / 2 + 1 : fft_size;
    }
    /// The number of whole frames in the first `samples` samples of a stream.
    [[nodiscard]] std::uint64_t frames_in(std::uint64_t samples) const {
        return samples < size ? 0 : (samples - size) / hop + 1;
    }
    [[nodiscard]] std::size_t usual_samples() const { return block_size > 0 ? block_size : std::size_t{1} << 22; }
};

/// Refuses a bad option, and names it in the error.
Framing framing_for(SampleType input, const StftOptions& options);

/// The FFT setup that transforms overlapping frames into rows `pitch` bins apart.
fft::Setup frames_setup(SampleType input, const Framing& framing, Detect detect, std::size_t batch, std::size_t pitch);

}  // namespace clsignal::spectrum
