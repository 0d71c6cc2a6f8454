// The catalogue's entries for host/spectrum/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "families/spectrum.hpp"

namespace clsignal::catalogue {
namespace {

Workload prepare_welch(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const WelchOptions options{.size = settings.number("size", 1024),
                               .hop = settings.number("hop", 0),
                               .block_size = settings.number("block", long_call)};
    settings.require_all_used();
    return workload_of(context, make_welch(context, input, options), options.block_size);
}

}  // namespace

std::vector<Entry> spectrum_entries() {
    return {
        {"welch", "size, hop, type, block", {"welch:size=1024"}, prepare_welch, spectrum::self_test_tasks},
    };
}

}  // namespace clsignal::catalogue
