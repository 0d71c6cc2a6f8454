// The factories of the streams of spectra. The family checks the options and the sample types.
#include "api/handles.hpp"
#include "families/spectrum.hpp"

namespace clsignal {

AnyStream make_stft(const Context& context, SampleType input, SampleType output, const StftOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, spectrum::make_stft(engine, input, output, options));
}

AnyStream make_welch(const Context& context, SampleType input, const WelchOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, spectrum::make_welch(engine, input, options));
}

AnyStream make_cross_spectra(const Context& context, SampleType input, const CrossSpectraOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, spectrum::make_cross_spectra(engine, input, options));
}

AnyStream make_istft(const Context& context, SampleType output, const IstftOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, spectrum::make_istft(engine, output, options));
}

}  // namespace clsignal
