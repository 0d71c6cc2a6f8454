// Streams of spectra: the short-time Fourier transform, and Welch's averaged periodogram.
#pragma once

#include <cstddef>
#include <optional>

#include "clsignal/design.hpp"
#include "clsignal/fft.hpp"
#include "clsignal/stream.hpp"

namespace clsignal {

/// How the bins of an Stft or a Welch are normalised for the window. `spectrum` and `density` are those of SciPy.
enum class Scaling {
    spectrum,  ///< Divides each bin by the window's sum, so that a complex tone's bin shows its amplitude or its power.
    density,   ///< Divides each bin by sqrt(rate * the sum of the window's squares), so that powers are densities.
    none       ///< Leaves the bins of the FFT unscaled.
};

/// The trend that is removed from each segment, as by scipy.signal.detrend.
enum class Detrend {
    none,      ///< Leaves the segment as it is.
    constant,  ///< Subtracts the segment's mean.
    linear     ///< Subtracts the straight line that fits the segment best, by least squares.
};

/// The segments, the window and the scaling of an Stft.
struct StftOptions {
    /// The input samples in each segment, from 1 to 2^26. Required.
    std::size_t size = 0;
    /// The samples from the start of one segment to the start of the next, up to 2^30.
    /// 0 means size - size / 2, which is an overlap of 50%.
    std::size_t hop = 0;
    /// The `size` weights that multiply each segment. Empty means a periodic Hann window.
    Window window{};
    /// The FFT's length, from `size` to 2^26. Each segment is padded with zeros to this length. 0 means `size`.
    std::size_t fft_size = 0;
    /// How the bins are normalised.
    Scaling scaling = Scaling::spectrum;
    /// The sample rate, above 0. Only Scaling::density uses the rate: a rate in Hz gives power per Hz.
    double rate = 1;
    /// Moves zero frequency to the centre, as numpy.fft.fftshift does. Only for complex samples.
    bool shift = false;
    /// Replaces each bin with its magnitude, its power or its power in dB. The output type must then be real.
    Detect detect = Detect::none;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// The number of channels, from 1 to 65536. Each channel has its own spectra.
    /// The number of channels times the FFT's length is at most 2^26.
    std::size_t channels = 1;
    /// How the channels share a span, in the input and in the output. The bins of a spectrum are always adjacent.
    Layout layout = Layout::interleaved;
    /// What is subtracted from each segment before the window.
    Detrend detrend = Detrend::none;
};

/// The segments, the window, the scaling and the averaging of a Welch estimate.
struct WelchOptions {
    /// The input samples in each segment, from 1 to 2^26. Required.
    std::size_t size = 0;
    /// The samples from the start of one segment to the start of the next, up to 2^30.
    /// 0 means size - size / 2, which is an overlap of 50%.
    std::size_t hop = 0;
    /// The `size` weights that multiply each segment. Empty means a periodic Hann window.
    Window window{};
    /// The FFT's length, from `size` to 2^26. Each segment is padded with zeros to this length. 0 means `size`.
    std::size_t fft_size = 0;
    /// Whether the output is a power spectral density, a power spectrum or unscaled.
    Scaling scaling = Scaling::density;
    /// The sample rate, above 0. Only Scaling::density uses the rate: a rate in Hz gives power per Hz.
    double rate = 1;
    /// Moves zero frequency to the centre, as numpy.fft.fftshift does. Only for complex samples.
    bool shift = false;
    /// The segments that are averaged into each spectrum, up to 2^48.
    /// 0 averages the whole stream, so that only flush() writes a spectrum.
    std::size_t averages = 0;
    /// Writes 10 log10 of each averaged power.
    bool decibels = false;
    /// The input frames in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels. Calls of any length work.
    std::size_t block_size = 0;
    /// The code that stands for zero in cu8 input, from 0 to 255. Unset means 127.5. Other input types refuse it.
    std::optional<double> zero_point{};
    /// The number of channels, from 1 to 65536. Each channel has its own spectra.
    /// The number of channels times the FFT's length is at most 2^26.
    std::size_t channels = 1;
    /// How the channels share a span, in the input and in the output. The bins of a spectrum are always adjacent.
    Layout layout = Layout::interleaved;
    /// What is subtracted from each segment before the window.
    Detrend detrend = Detrend::none;
};

/// Makes an Stft with run-time types.
/// `output` is complex_type_of(input), or real_type_of(input) if `options.detect` is set.
CLSIGNAL_API AnyStream make_stft(const Context& context, SampleType input, SampleType output,
                                 const StftOptions& options);

/// Makes a Welch with run-time types. The output has the type real_type_of(input).
CLSIGNAL_API AnyStream make_welch(const Context& context, SampleType input, const WelchOptions& options);

/// A streaming short-time Fourier transform of each channel.
/// Writes one spectrum as soon as each segment is complete: fft_size bins, or fft_size / 2 + 1 bins for real samples.
/// The first segment starts at the first sample. flush() drops an incomplete segment, and writes nothing.
/// `Out` is the complex type in the input's precision, or the real type if StftOptions::detect is set.
template <Sample In, detail::BinsOf<In> Out = detail::ComplexOf<In>>
class Stft : public detail::Stream<In, Out> {
public:
    /// Plans the FFT and compiles its kernels.
    Stft(const Context& context, const StftOptions& options)
        : detail::Stream<In, Out>(make_stft(context, sample_type_of<In>, sample_type_of<Out>, options)) {}
};

/// A streaming estimate of each channel's power spectrum, by Welch's method of averaged periodograms.
/// Writes the mean of every `averages` segments: fft_size bins, or fft_size / 2 + 1 one-sided bins for real samples.
/// flush() writes the mean of the complete segments that are left over, if there are any.
template <Sample In>
class Welch : public detail::Stream<In, detail::RealOf<In>> {
public:
    /// Plans the FFT and compiles its kernels.
    Welch(const Context& context, const WelchOptions& options)
        : detail::Stream<In, detail::RealOf<In>>(make_welch(context, sample_type_of<In>, options)) {}
};

}  // namespace clsignal
