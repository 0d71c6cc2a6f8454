// The factories of FiltFilt. The family checks the options and the sample types.
#include "api/handles.hpp"
#include "families/zero_phase.hpp"

namespace clsignal {

AnyTransform make_filtfilt(const Context& context, SampleType input, AnyConstSpan taps,
                           const FiltFiltOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine, zero_phase::make_filter(engine, input, taps, options));
}

AnyTransform make_filtfilt(const Context& context, SampleType input, std::span<const Section> sections,
                           const FiltFiltOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine, zero_phase::make_filter(engine, input, sections, options));
}

}  // namespace clsignal
