// The factories of the multirate operators. The family checks the options and the sample types.
#include "api/handles.hpp"
#include "families/multirate.hpp"

namespace clsignal {

AnyStream make_resampler(const Context& context, SampleType input, AnyConstSpan taps, const ResamplerOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine,
                          multirate::make_resampler(engine, input, stream::read_taps({&taps, 1}, input), options));
}

AnyStream make_resampler(const Context& context, SampleType input, SampleType output, AnyConstSpan taps,
                         const ResamplerOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(
        engine, multirate::make_resampler(engine, input, output, stream::read_taps({&taps, 1}, input), options));
}

AnyStream make_resampler(const Context& context, SampleType input, const ResamplerOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, multirate::make_resampler(engine, input, std::nullopt, options));
}

AnyStream make_down_converter(const Context& context, SampleType input, AnyConstSpan taps,
                              const DownConverterOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    const stream::Taps checked = stream::read_taps({&taps, 1}, input);
    return api::as_stream(
        engine, multirate::make_down_converter(engine, input, checked, options, multirate::phase_steps_of(options)));
}

AnyStream make_channelizer(const Context& context, SampleType input, AnyConstSpan taps,
                           const ChannelizerOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    const stream::Taps checked = stream::read_taps({&taps, 1}, input, multirate::max_channelizer_taps);
    return api::as_stream(engine, multirate::make_channelizer(engine, input, checked, options));
}

}  // namespace clsignal
