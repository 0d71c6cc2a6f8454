// The analytic signal and the envelope of real samples, with the definition of scipy.signal.hilbert.
#pragma once

#include <cstddef>

#include "clsignal/context.hpp"
#include "clsignal/fft.hpp"
#include "clsignal/transform.hpp"

namespace clsignal {

/// The lengths, the detector and the channels of a Hilbert.
struct HilbertOptions {
    /// The samples of one channel in one input array, from 1 to 2^26. Required.
    std::size_t size = 0;
    /// The length of the FFT and of each channel's output, up to 2^26, which is SciPy's N. 0 means `size`.
    /// Each channel's input is padded with zeros, or cropped, to this length.
    std::size_t fft_size = 0;
    /// Replaces the analytic signal with its magnitude, which is the envelope, or with its power or its power in dB.
    /// The output type must then be real.
    Detect detect = Detect::none;
    /// The channels in one array, from 1 to 65536, with up to 2^30 samples in all. Each is transformed separately.
    std::size_t channels = 1;
    /// How the channels share an array, in the input and in the output.
    Layout layout = Layout::interleaved;
    /// The arrays in the usual call, which guides the choice of kernels. 0 means unknown.
    std::size_t batch = 0;
};

/// Makes a Hilbert with run-time types. `input` is a real type.
/// `output` is complex_type_of(input), or real_type_of(input) if `options.detect` is set.
CLSIGNAL_API AnyTransform make_hilbert(const Context& context, SampleType input, SampleType output,
                                       const HilbertOptions& options);

/// The analytic signal of whole arrays. Its real part is the input, and its imaginary part is the Hilbert transform.
/// Each channel is taken as one period of a periodic signal. A call takes any whole number of arrays.
/// `Out` is the complex type in the input's precision, or the real type if HilbertOptions::detect is set.
template <detail::RealSample In, detail::BinsOf<In> Out = detail::ComplexOf<In>>
class Hilbert : public detail::ArrayFilter<In, Out> {
public:
    /// Plans the transform and compiles its kernels.
    Hilbert(const Context& context, const HilbertOptions& options)
        : detail::ArrayFilter<In, Out>(make_hilbert(context, sample_type_of<In>, sample_type_of<Out>, options)) {}
};

}  // namespace clsignal
