// How a stream is divided into overlapping frames, and the transform of those frames.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clsignal/spectrum.hpp"
#include "fft/transform.hpp"

namespace clsignal::spectrum {

/// The most samples in one frame of all channels.
inline constexpr std::size_t max_frame_samples = 1 << 26;

/// The checked options of an STFT, with the defaults filled in.
struct Framing {
    /// Only a polyphase bank has frames that are longer than the FFT. Such a frame is folded to the FFT's length.
    std::size_t size = 1;
    std::size_t hop = 1;
    std::size_t fft_size = 1;
    std::vector<double> window{};  ///< Empty for a rectangular window.
    double scale = 1;              ///< The factor on each bin's amplitude.
    bool shift = false;
    std::size_t block_size = 0;
    double zero_point = 0;
    std::size_t channels = 1;
    Layout layout = Layout::interleaved;
    Detrend detrend = Detrend::none;

    [[nodiscard]] bool is_planar() const { return layout == Layout::planar && channels > 1; }
    /// The elements from one sample of a channel to its next sample.
    [[nodiscard]] std::size_t sample_step() const { return is_planar() ? 1 : channels; }
    /// Whether the FFT's own loads can prepare a frame, which they can if it needs only a window and padding.
    [[nodiscard]] bool only_windows() const { return detrend == Detrend::none && size <= fft_size; }
    /// The samples of a frame after folding, and before padding.
    [[nodiscard]] std::size_t folded_size() const { return std::min(size, fft_size); }
    [[nodiscard]] double weight(std::size_t n) const { return n >= size ? 0 : (window.empty() ? 1 : window[n]); }
    [[nodiscard]] std::size_t bins(SampleType input) const {
        return format_of(input).parts == 1 ? fft_size / 2 + 1 : fft_size;
    }
    /// The number of whole frames in the first `samples` samples of a stream.
    [[nodiscard]] std::uint64_t frames_in(std::uint64_t samples) const {
        return samples < size ? 0 : (samples - size) / hop + 1;
    }
    /// The samples of each channel in the usual call.
    [[nodiscard]] std::size_t usual_samples() const {
        return block_size > 0 ? block_size : (std::size_t{1} << 22) / channels;
    }
    /// Such as ", 4 planar channels, linear detrending". Empty for one channel without detrending.
    [[nodiscard]] std::string describe_extras() const;
    /// Adds the traits whose values are not the defaults.
    void add_traits(dispatch::Key& key) const;
};

/// Refuses a bad option, and names it in the error. `window_name` is what the user knows the window as.
Framing framing_for(SampleType input, const StftOptions& options, std::string_view window_name = "window");

/// The fields that the options of another operator share with those of an Stft.
template <class Options>
StftOptions stft_options_of(const Options& options) {
    StftOptions shared{.size = options.size,
                       .hop = options.hop,
                       .window = options.window,
                       .fft_size = options.fft_size,
                       .scaling = options.scaling,
                       .rate = options.rate,
                       .shift = options.shift,
                       .block_size = options.block_size,
                       .channels = options.channels,
                       .layout = options.layout};
    if constexpr (requires { options.detrend; }) {
        shared.zero_point = options.zero_point;
        shared.detrend = options.detrend;
    }
    return shared;
}

/// The FFT setup that transforms overlapping frames into rows `pitch` bins apart.
fft::Setup frames_setup(SampleType input, const Framing& framing, Detect detect, std::size_t batch, std::size_t pitch);

/// The same for frames that have been converted, detrended, weighted and folded, and lie `distance` samples apart.
fft::Setup prepared_frames_setup(SampleType input, const Framing& framing, std::size_t distance, Detect detect,
                                 std::size_t batch, std::size_t pitch);

}  // namespace clsignal::spectrum
