// The catalogue's entries for host/spectrum/.
#include <algorithm>
#include <utility>

#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "families/spectrum.hpp"

namespace clsignal::catalogue {
namespace {

// The keys that all four operators have. The usual call has `long_call` samples over all the channels.
template <class Options>
Options segments_from(Settings& settings) {
    Options options;
    options.size = settings.number("size", 1024);
    options.hop = settings.number("hop", 0);
    options.channels = settings.number("channels", options.channels);
    options.layout = layout_from(settings);
    if constexpr (requires { options.detrend; }) {
        options.detrend = static_cast<Detrend>(settings.choice("detrend", {"none", "constant", "linear"}));
        options.block_size = usual_frames_from(settings, options.channels);
    } else {
        const std::size_t per_channel = long_call / std::max<std::size_t>(1, options.channels);
        options.block_size = settings.number("block", per_channel / std::max<std::size_t>(1, options.size) + 1);
    }
    return options;
}

Workload usual_call_of(const Context& context, AnyStream stream) {
    const StreamShape shape = stream.shape();
    return workload_of(context, std::move(stream), shape.block_size * shape.input_frame_size());
}

Workload prepare_stft(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const auto options = segments_from<StftOptions>(settings);
    settings.require_all_used();
    return usual_call_of(context, make_stft(context, input, computed_type(input, 2), options));
}

Workload prepare_welch(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const auto options = segments_from<WelchOptions>(settings);
    settings.require_all_used();
    return usual_call_of(context, make_welch(context, input, options));
}

Workload prepare_cross_spectra(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    auto options = segments_from<CrossSpectraOptions>(settings);
    if (const std::size_t taps = settings.number("taps", 0); taps > 0) {
        options.taps = make_window<double>(WindowKind::hamming, taps);
    }
    settings.require_all_used();
    return usual_call_of(context, make_cross_spectra(context, input, options));
}

Workload prepare_istft(const Context& context, Settings& settings) {
    const SampleType output = settings.sample_type();
    const auto options = segments_from<IstftOptions>(settings);
    settings.require_all_used();
    return usual_call_of(context, make_istft(context, output, options));
}

}  // namespace

std::vector<Entry> spectrum_entries() {
    return {
        {"stft",
         "size, hop, detrend, channels, layout, type, block",
         {"stft:size=1024,channels=64"},
         prepare_stft,
         spectrum::stft_self_test_tasks},
        {"welch",
         "size, hop, detrend, channels, layout, type, block",
         {"welch:size=1024"},
         prepare_welch,
         spectrum::welch_self_test_tasks},
        {"cross-spectra",
         "size, hop, taps, detrend, channels, layout, type, block",
         {"cross-spectra:size=1024"},
         prepare_cross_spectra,
         spectrum::cross_spectra_self_test_tasks},
        {"istft",
         "size, hop, channels, layout, type, block",
         {"istft:size=1024"},
         prepare_istft,
         spectrum::istft_self_test_tasks},
    };
}

}  // namespace clsignal::catalogue
