// The catalogue's entries for host/pipeline/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "clsignal/pipeline.hpp"
#include "pipeline/elementwise.hpp"

namespace clsignal::catalogue {
namespace {

Workload prepare_shift(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t block_size = settings.number("block", long_call);
    settings.require_all_used();
    return workload_of(context, AnyChain(context, input).shift(0.12).build({block_size}), block_size);
}

}  // namespace

std::vector<Entry> pipeline_entries() {
    return {
        {"shift", "type, block", {}, prepare_shift, pipeline::self_test_tasks},
    };
}

}  // namespace clsignal::catalogue
