// The catalogue's entries for host/iir/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "families/iir.hpp"

namespace clsignal::catalogue {
namespace {

Workload prepare_iir(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t sections = settings.number("sections", 4);
    const std::size_t channels = settings.number("channels", 1);
    const IirOptions options{
        .channels = channels, .layout = layout_from(settings), .block_size = usual_frames_from(settings, channels)};
    settings.require_all_used();
    return workload_of(context, make_iir(context, input, iir::trial_sections(sections), options),
                       options.block_size * channels);
}

}  // namespace

std::vector<Entry> iir_entries() {
    return {
        {"iir",
         "sections, type, channels, layout (interleaved, planar), block",
         {"iir:sections=1,type=f32", "iir:sections=4,type=f32", "iir:sections=8,type=f32", "iir:sections=4",
          "iir:sections=4,type=f32,channels=64"},
         prepare_iir,
         iir::self_test_tasks},
    };
}

}  // namespace clsignal::catalogue
