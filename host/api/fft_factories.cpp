// The factories of the transforms and convolutions. The family checks the options and the sample types.
#include "api/handles.hpp"
#include "families/fft.hpp"

namespace clsignal {

AnyTransform make_fft(const Context& context, SampleType samples, SampleType bins, const FftOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine, fft::make_transform(engine, samples, bins, options));
}

AnyTransform make_spectral_filter(const Context& context, SampleType input, const SpectralFilterOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine, fft::make_transform(engine, input, options));
}

AnyTransform make_convolution(const Context& context, SampleType input, AnyConstSpan kernel,
                              const ConvolutionOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine,
                             fft::make_linear_convolution(engine, input, kernel, options, fft::KernelUse::convolve));
}

AnyTransform make_correlation(const Context& context, SampleType input, AnyConstSpan kernel,
                              const ConvolutionOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine,
                             fft::make_linear_convolution(engine, input, kernel, options, fft::KernelUse::correlate));
}

}  // namespace clsignal
