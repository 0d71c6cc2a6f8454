// Streams of spectra: the short-time Fourier transform, and Welch's averaged periodogram.
#pragma once

#include <cstddef>
#include <optional>

#include "clsignal/design.hpp"
#include "clsignal/fft.hpp"
#include "clsignal/stream.hpp"

namespace clsignal {

/// As in SciPy. With `spectrum`, a tone's bin has its amplitude, or its power. With `density`, powers are per unit of
/// `rate`.
enum class Scaling { spectrum, density, none };

struct StftOptions {
    std::size_t size = 0;      ///< Samples in a frame.
    std::size_t hop = 0;       ///< From one frame to the next. 0 means size - size / 2.
    Window window{};           ///< By default a periodic Hann window.
    std::size_t fft_size = 0;  ///< If frames are to be padded with zeros.
    Scaling scaling = Scaling::spectrum;
    double rate = 1;
    bool shift = false;  ///< Complex samples' bins are in the order of numpy.fft.fftshift.
    Detect detect = Detect::none;
    std::size_t block_size = 0;  ///< Samples in the usual call, which steers the choice. 0 means many.
    std::optional<double> zero_point{};
};

struct WelchOptions {
    std::size_t size = 0;
    std::size_t hop = 0;
    Window window{};
    std::size_t fft_size = 0;
    Scaling scaling = Scaling::density;
    double rate = 1;
    bool shift = false;
    std::size_t averages = 0;  ///< Frames in each spectrum. 0 means all, so that only flush() gives one.
    bool decibels = false;
    std::size_t block_size = 0;
    std::optional<double> zero_point{};
};

/// Makes an Stft with run-time types.
/// `output` is complex_type_of(input), or real_type_of(input) if `options.detect` is set.
CLSIGNAL_API AnyStream make_stft(const Context& context, SampleType input, SampleType output,
                                 const StftOptions& options);

/// Makes a Welch with run-time types. The output has the type real_type_of(input).
CLSIGNAL_API AnyStream make_welch(const Context& context, SampleType input, const WelchOptions& options);

/// Gives the bins of each frame as soon as it is whole: fft_size / 2 + 1 of them for real samples. The first frame
/// starts at the first sample, and there is no tail.
template <Sample In, detail::BinsOf<In> Out = detail::ComplexOf<In>>
class Stft : public detail::Stream<In, Out> {
public:
    Stft(const Context& context, const StftOptions& options)
        : detail::Stream<In, Out>(make_stft(context, sample_type_of<In>, sample_type_of<Out>, options)) {}
};

/// Gives the mean power of every `averages` frames, one-sided for real samples. The tail is the mean of the frames
/// that are left over, if there are any. Nothing is detrended.
template <Sample In>
class Welch : public detail::Stream<In, detail::RealOf<In>> {
public:
    Welch(const Context& context, const WelchOptions& options)
        : detail::Stream<In, detail::RealOf<In>>(make_welch(context, sample_type_of<In>, options)) {}
};

}  // namespace clsignal
