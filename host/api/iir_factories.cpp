// The factory of the recursive filter. The family checks the options and the sections.
#include "api/handles.hpp"
#include "families/iir.hpp"

namespace clsignal {

AnyStream make_iir(const Context& context, SampleType input, std::span<const Section> sections,
                   const IirOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine, iir::make_filter(engine, input, sections, options));
}

}  // namespace clsignal
