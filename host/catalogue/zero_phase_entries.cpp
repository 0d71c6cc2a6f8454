// The catalogue's entries for host/zero_phase/. The only kernel of its own is the extension, which Convolution shares.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "clsignal/filtfilt.hpp"
#include "clsignal/iir_design.hpp"
#include "fft/edges.hpp"

namespace clsignal::catalogue {
namespace {

Workload prepare_filtfilt(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t channels = settings.number("channels", 1);
    const FiltFiltOptions options{.length = settings.number("length", long_call / channels),
                                  .channels = channels,
                                  .layout = layout_from(settings)};
    const std::size_t taps = settings.number("taps", 0);
    const std::size_t order = settings.number("order", 0);
    settings.require_all_used();
    if (taps > 0 && order > 0) {
        settings.reject("a filter has either taps or an order");
    }
    return workload_of(context,
                       taps > 0
                           ? make_filtfilt(context, input, random_taps(taps).span(), options)
                           : make_filtfilt(context, input, butterworth_lowpass(order > 0 ? order : 8, 0.1), options),
                       options.length * channels);
}

}  // namespace

std::vector<Entry> zero_phase_entries() {
    return {
        {"filtfilt",
         "order or taps, type, length, channels, layout (interleaved, planar)",
         {},
         prepare_filtfilt,
         fft::extension_self_test_tasks},
    };
}

}  // namespace clsignal::catalogue
