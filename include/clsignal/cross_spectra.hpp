// The averaged cross spectra of every pair of channels: cross spectral densities, or an FX correlator's visibilities.
#pragma once

#include <cstddef>
#include <optional>

#include "clsignal/spectrum.hpp"

namespace clsignal {

/// The inputs, the segments, the scaling and the averaging of a CrossSpectra.
struct CrossSpectraOptions {
    /// The input samples in each segment, from 1 to 2^26. With `taps`, the number of the bank's branches. Required.
    std::size_t size = 0;
    /// The samples from the start of one segment to the start of the next, up to 2^30.
    /// 0 means size - size / 2, which is an overlap of 50%. With `taps`, 0 means `size`, which is critical sampling.
    std::size_t hop = 0;
    /// The `size` weights that multiply each segment. Empty means a periodic Hann window.
    Window window{};
    /// The FFT's length, from `size` to 2^26. Each segment is padded with zeros to this length. 0 means `size`.
    std::size_t fft_size = 0;
    /// Whether the output is a cross spectral density, a cross spectrum or unscaled.
    Scaling scaling = Scaling::density;
    /// The sample rate, above 0. Only Scaling::density uses the rate: a rate in Hz gives power per Hz.
    double rate = 1;
    /// Moves zero frequency to the centre, as numpy.fft.fftshift does. Only for complex samples.
    bool shift = false;
    /// The segments that are averaged into each output frame, up to 2^48.
    /// 0 averages the whole stream, so that only flush() writes a frame.
    std::size_t averages = 0;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// The number N of inputs, from 1 to 1024. The output has N (N + 1) / 2 channels, one for each pair of inputs.
    /// N times the length of a segment is at most 2^26, and so is the number of pairs times the number of bins.
    std::size_t channels = 2;
    /// How the inputs share a span, and how the pairs do. The bins of a spectrum are always adjacent.
    Layout layout = Layout::interleaved;
    /// What is subtracted from each segment before the window or the taps.
    Detrend detrend = Detrend::none;
    /// The prototype low-pass filter of a polyphase bank, which then replaces `window` and `fft_size`.
    /// A segment is then as long as the filter, and the scaling is that of a window with these weights.
    Window taps{};
};

/// Makes a CrossSpectra with run-time types. The output has the type complex_type_of(input).
CLSIGNAL_API AnyStream make_cross_spectra(const Context& context, SampleType input, const CrossSpectraOptions& options);

/// Returns the output channel of a CrossSpectra of `channels` inputs that holds conj(X[first]) X[second].
/// The order is (0, 0), (0, 1) ... (0, N - 1), (1, 1), (1, 2) ... (N - 1, N - 1), as in numpy.triu_indices.
/// Throws unless first <= second < channels. The opposite pair's spectrum is the complex conjugate.
CLSIGNAL_API std::size_t pair_index(std::size_t channels, std::size_t first, std::size_t second);

/// A streaming estimate of the cross spectrum of every pair of inputs, as scipy.signal.csd gives for one pair.
/// The pair of an input with itself is that input's power spectrum. pair_index() gives the order of the pairs.
/// Writes the mean of every `averages` segments: fft_size bins, or fft_size / 2 + 1 one-sided bins for real samples.
/// flush() writes the mean of the complete segments that are left over, if there are any.
template <Sample In>
class CrossSpectra : public detail::Stream<In, detail::ComplexOf<In>> {
public:
    /// Plans the FFT and compiles its kernels.
    CrossSpectra(const Context& context, const CrossSpectraOptions& options)
        : detail::Stream<In, detail::ComplexOf<In>>(make_cross_spectra(context, sample_type_of<In>, options)) {}
};

}  // namespace clsignal
