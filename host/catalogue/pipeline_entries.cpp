// The catalogue's entries for host/pipeline/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "clsignal/any/chain.hpp"
#include "pipeline/branches.hpp"
#include "pipeline/elementwise.hpp"
#include "pipeline/frame_map.hpp"
#include "pipeline/integrator.hpp"

namespace clsignal::catalogue {
namespace {

// `with_steps` appends the entry's steps to an empty chain.
template <class WithSteps>
Workload prepare_chain(const Context& context, Settings& settings, const WithSteps& with_steps) {
    const SampleType input = settings.sample_type();
    const std::size_t channels = settings.number("channels", 1);
    const std::size_t block_size = usual_frames_from(settings, channels);
    const AnyChain chain = with_steps(AnyChain(context, input, {.channels = channels}));
    settings.require_all_used();
    return workload_of(context, chain.build({block_size}), block_size * channels);
}

Workload prepare_shift(const Context& context, Settings& settings) {
    return prepare_chain(context, settings, [](const AnyChain& start) { return start.shift(0.12); });
}

Workload prepare_fm(const Context& context, Settings& settings) {
    return prepare_chain(context, settings, [](const AnyChain& start) { return start.fm_demodulate(0.3); });
}

Workload prepare_integrate(const Context& context, Settings& settings) {
    return prepare_chain(context, settings,
                         [&](const AnyChain& start) { return start.integrate(settings.number("frames", 100)); });
}

Workload prepare_merge(const Context& context, Settings& settings) {
    return prepare_chain(context, settings, [](const AnyChain& start) { return AnyJoin({start, start}).merge(); });
}

}  // namespace

std::vector<Entry> pipeline_entries() {
    return {
        {"shift", "type, channels, block", {}, prepare_shift, pipeline::elementwise_tasks},
        {"fm", "type, channels, block", {}, prepare_fm, pipeline::frame_map_tasks},
        {"integrate", "frames, type, channels, block", {}, prepare_integrate, pipeline::integration_tasks},
        {"merge", "type, channels, block", {}, prepare_merge, pipeline::merge_tasks},
    };
}

}  // namespace clsignal::catalogue
