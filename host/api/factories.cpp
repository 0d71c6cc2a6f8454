// The factory of every stream and transform. Each family checks its own options and sample types.
#include "api/handles.hpp"
#include "clsignal/any.hpp"
#include "families.hpp"

namespace clsignal {

AnyStream make_fir(const Context& context, SampleType input, SampleType output, AnyConstSpan taps,
                   const FirOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine,
                          fir::make_filter(engine, input, output, stream::read_taps({&taps, 1}, input), options));
}

AnyStream make_overlap_save(const Context& context, SampleType input, SampleType output,
                            const std::vector<AnyConstSpan>& filters, const OverlapSaveOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, fir::make_filter(engine, input, output, stream::read_taps(filters, input), options));
}

AnyStream make_resampler(const Context& context, SampleType input, AnyConstSpan taps, const ResamplerOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine,
                          multirate::make_resampler(engine, input, multirate::read_real_taps(taps, input), options));
}

AnyStream make_resampler(const Context& context, SampleType input, const ResamplerOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, multirate::make_resampler(engine, input, std::nullopt, options));
}

AnyStream make_down_converter(const Context& context, SampleType input, AnyConstSpan taps,
                              const DownConverterOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    const stream::Taps checked = multirate::read_real_taps(taps, input);
    return api::as_stream(
        engine, multirate::make_down_converter(engine, input, checked, options, multirate::phase_steps_of(options)));
}

AnyStream make_channelizer(const Context& context, SampleType input, AnyConstSpan taps,
                           const ChannelizerOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    const stream::Taps checked = multirate::read_real_taps(taps, input, multirate::max_channelizer_taps);
    return api::as_stream(engine, multirate::make_channelizer(engine, input, checked, options));
}

AnyStream make_stft(const Context& context, SampleType input, SampleType output, const StftOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, spectrum::make_stft(engine, input, output, options));
}

AnyStream make_welch(const Context& context, SampleType input, const WelchOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, spectrum::make_welch(engine, input, options));
}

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
