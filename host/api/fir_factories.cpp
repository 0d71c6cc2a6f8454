// The factories of the FIR filters. The family checks the options and the sample types.
#include "api/handles.hpp"
#include "families/fir.hpp"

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

AnyStream make_matrix_fir(const Context& context, SampleType input, SampleType output,
                          const std::vector<AnyConstSpan>& filters, const MatrixFirOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_stream(engine,
                          fir::make_matrix(engine, input, output, stream::read_matrix(filters, input), options));
}

}  // namespace clsignal
