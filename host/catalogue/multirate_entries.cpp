// The catalogue's entries for host/multirate/.
#include <algorithm>
#include <array>

#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "families/multirate.hpp"

namespace clsignal::catalogue {
namespace {

Workload prepare_resampler(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t channels = settings.number("channels", 1);
    const ResamplerOptions options{.up = settings.number("up", 3),
                                   .down = settings.number("down", 2),
                                   .channels = channels,
                                   .block_size = usual_frames_from(settings, channels)};
    const std::size_t taps = settings.number("taps", 20 * std::max(options.up, options.down) + 1);
    settings.require_all_used();
    return workload_of(context, make_resampler(context, input, random_taps(taps).span(), options),
                       options.block_size * channels);
}

Workload prepare_any_ratio(const Context& context, Settings& settings) {
    using enum ResamplerQuality;
    const SampleType input = settings.sample_type();
    const std::size_t channels = settings.number("channels", 1);
    const ResamplerOptions options{.channels = channels,
                                   .layout = layout_from(settings),
                                   .block_size = usual_frames_from(settings, channels),
                                   .ratio = static_cast<double>(settings.number("to", 48'001)) /
                                            static_cast<double>(settings.number("from", 44'100)),
                                   .quality = std::array{high, low, medium, best}.at(
                                       settings.choice("quality", {"high", "low", "medium", "best"}))};
    settings.require_all_used();
    return workload_of(context, make_resampler(context, input, options), options.block_size * channels);
}

Workload prepare_down_converter(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t channels = settings.number("channels", 1);
    const DownConverterOptions options{.decimation = settings.number("decimate", 16),
                                       .frequencies = std::vector(settings.number("frequencies", 1), 0.12),
                                       .channels = channels,
                                       .block_size = usual_frames_from(settings, channels)};
    const std::size_t taps = settings.number("taps", 128);
    settings.require_all_used();
    return workload_of(context, make_down_converter(context, input, random_taps(taps).span(), options),
                       options.block_size * channels);
}

Workload prepare_channelizer(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t channels = settings.number("channels", 64);
    const std::size_t inputs = settings.number("inputs", 1);
    const ChannelizerOptions options{.channels = channels,
                                     .decimation = settings.number("decimate", channels),
                                     .layout = layout_from(settings),
                                     .block_size = usual_frames_from(settings, inputs),
                                     .input_channels = inputs};
    const std::size_t taps = settings.number("taps", 12 * channels);
    settings.require_all_used();
    return workload_of(context, make_channelizer(context, input, random_taps(taps).span(), options),
                       options.block_size * inputs);
}

}  // namespace

std::vector<Entry> multirate_entries() {
    return {
        {"resample",
         "up, down, taps, channels, type, block",
         {"resample:up=3,down=2", "resample:up=160,down=147"},
         prepare_resampler,
         multirate::resampler_tasks},
        {"any-ratio",
         "from, to (the two rates), quality, channels, layout, type, block",
         {"any-ratio:type=f32"},
         prepare_any_ratio,
         multirate::interpolator_tasks},
        {"down-convert",
         "decimate, taps, frequencies (how many), channels, type, block",
         {"down-convert:type=ci16"},
         prepare_down_converter,
         multirate::down_converter_tasks},
        {"channelize",
         "channels, inputs, decimate, taps, layout, type, block",
         {"channelize:channels=64", "channelize:channels=1024"},
         prepare_channelizer,
         multirate::channelizer_tasks},
    };
}

}  // namespace clsignal::catalogue
