// The factories of the transforms that rest on the FFT. The family checks the options and the sample types.
#include "api/handles.hpp"
#include "families/derived.hpp"

namespace clsignal {

AnyTransform make_dct(const Context& context, SampleType input, const DctOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine, derived::make_transform(engine, derived::Kind::dct, input, options));
}

AnyTransform make_dst(const Context& context, SampleType input, const DstOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine, derived::make_transform(engine, derived::Kind::dst, input, options));
}

AnyTransform make_chirp_z(const Context& context, SampleType input, SampleType output, const ChirpZOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine, derived::make_transform(engine, input, output, options));
}

AnyTransform make_hilbert(const Context& context, SampleType input, SampleType output, const HilbertOptions& options) {
    runtime::Engine& engine = api::engine_of(context);
    return api::as_transform(engine, derived::make_transform(engine, input, output, options));
}

}  // namespace clsignal
