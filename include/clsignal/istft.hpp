// The inverse short-time Fourier transform, which turns a stream of spectra back into samples.
#pragma once

#include <concepts>
#include <cstddef>

#include "clsignal/spectrum.hpp"

namespace clsignal {

/// The options of the Stft that an Istft inverts.
struct IstftOptions {
    /// The samples in each segment, from 1 to 2^26. Required.
    std::size_t size = 0;
    /// The samples from the start of one segment to the start of the next, up to `size`.
    /// 0 means size - size / 2, which is an overlap of 50%.
    std::size_t hop = 0;
    /// The `size` weights of each segment. Empty means a periodic Hann window.
    /// The window and the hop must give every sample some weight, which is the nonzero overlap-add (NOLA) condition.
    Window window{};
    /// The FFT's length, from `size` to 2^26. 0 means `size`.
    std::size_t fft_size = 0;
    /// How the bins have been normalised.
    Scaling scaling = Scaling::spectrum;
    /// The sample rate, above 0. Only Scaling::density uses the rate.
    double rate = 1;
    /// Whether zero frequency is at the centre of each spectrum. Only for complex samples.
    bool shift = false;
    /// The number of channels, from 1 to 65536. The number of channels times the FFT's length is at most 2^26.
    std::size_t channels = 1;
    /// How the channels share a span, in the input and in the output. The bins of a spectrum are always adjacent.
    Layout layout = Layout::interleaved;
    /// The spectra of each channel in the usual call, up to 2^30. 0 means long calls.
    /// The value guides the choice of kernels. Calls of any length work.
    std::size_t block_size = 0;
};

/// Makes an Istft with run-time types. `output` is f32, cf32, f64 or cf64. The input is complex_type_of(output).
CLSIGNAL_API AnyStream make_istft(const Context& context, SampleType output, const IstftOptions& options);

/// A streaming inverse of Stft, by weighted overlap-add, as scipy.signal.istft with boundary=False.
/// A spectrum has fft_size bins, or fft_size / 2 + 1 bins if `Out` is real. A call takes whole spectra.
/// Each spectrum gives `hop` samples, and flush() gives the last size - hop samples.
/// A sample that has no weight in any segment, such as the very first under a Hann window, is zero.
template <Sample Out>
requires std::same_as<Out, Computed<Out>>
class Istft : public detail::Stream<detail::ComplexOf<Out>, Out> {
public:
    /// Plans the FFT and compiles its kernels.
    Istft(const Context& context, const IstftOptions& options)
        : detail::Stream<detail::ComplexOf<Out>, Out>(make_istft(context, sample_type_of<Out>, options)) {}
};

}  // namespace clsignal
