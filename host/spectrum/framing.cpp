#include "spectrum/framing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/fail.hpp"
#include "fft/options.hpp"
#include "stream/limits.hpp"

namespace clsignal::spectrum {
namespace {

const char* name_of(Detrend detrend) { return detrend == Detrend::linear ? "linear" : "constant"; }

}  // namespace

std::string Framing::describe_extras() const {
    std::string text;
    if (channels > 1) {
        text += fmt::format(", {} {} channels", channels, is_planar() ? "planar" : "interleaved");
    }
    if (size > fft_size) {
        text += fmt::format(", {} taps", size);
    }
    return detrend == Detrend::none ? text : fmt::format("{}, {} detrending", text, name_of(detrend));
}

void Framing::add_traits(dispatch::Key& key) const {
    if (channels > 1) {
        key.traits["channels"] = std::to_string(channels);
        key.traits["layout"] = is_planar() ? "planar" : "interleaved";
    }
    if (size > fft_size) {
        key.traits["taps"] = std::to_string(size);
    }
    if (detrend != Detrend::none) {
        key.traits["detrend"] = name_of(detrend);
    }
}

Framing framing_for(SampleType input, const StftOptions& options, std::string_view window_name) {
    require_within("size", options.size, 1, max_frame_samples);
    require_within("hop", options.hop, 0, stream::max_block_size);
    require_within("fft_size", options.fft_size == 0 ? options.size : options.fft_size, options.size,
                   max_frame_samples);
    require_within("channels", options.channels, 1, stream::max_channels);
    const std::size_t fft_size = std::max(options.size, options.fft_size);
    require_within("channels times the length of a segment", options.channels * fft_size, 1, max_frame_samples);
    stream::validate_layout_and_block_size(options);
    require_enumerator("detrend", options.detrend, Detrend::linear);
    require_enumerator("scaling", options.scaling, Scaling::none);
    if (!(options.rate > 0 && std::isfinite(options.rate))) {
        refuse("rate is {}, but must be above zero", options.rate);
    }
    std::vector<double> window =
        options.window.weights.empty() ? make_window<double>(WindowKind::hann, options.size) : options.window.weights;
    if (window.size() != options.size) {
        refuse("window has {} weights, but size is {}", window.size(), options.size);
    }
    read_finite(window, "window", input);
    double gain = 1;
    if (options.scaling != Scaling::none) {
        gain = options.scaling == Scaling::spectrum
                   ? std::reduce(window.begin(), window.end())
                   : std::sqrt(options.rate * std::inner_product(window.begin(), window.end(), window.begin(), 0.0));
    }
    if (gain == 0) {
        refuse("{} sums to zero, so no scaling can be made of it", window_name);
    }
    if (std::ranges::count(window, 1.0) == std::ssize(window)) {
        window.clear();
    }
    return {.size = options.size,
            .hop = options.hop > 0 ? options.hop : options.size - options.size / 2,
            .fft_size = fft_size,
            .window = std::move(window),
            .scale = 1 / gain,
            .shift = options.shift,
            .block_size = options.block_size,
            .zero_point = checked_zero_point(options.zero_point, input),
            .channels = options.channels,
            .layout = options.layout,
            .detrend = options.detrend};
}

fft::Setup frames_setup(SampleType input, const Framing& framing, Detect detect, std::size_t batch, std::size_t pitch) {
    FftOptions options{.shape = {framing.fft_size},
                       .batch = batch,
                       .bins = {.distance = pitch},
                       .frame = {framing.size},
                       .hop = framing.hop,
                       .window = framing.window,
                       .shift = framing.shift,
                       .detect = detect};
    fft::Setup setup = fft::fft_setup(input, computed_type(input, detect == Detect::none ? 2 : 1), options);
    setup.forward_scale = framing.scale;
    setup.zero_point = framing.zero_point;
    return setup;
}

fft::Setup prepared_frames_setup(SampleType input, const Framing& framing, std::size_t distance, Detect detect,
                                 std::size_t batch, std::size_t pitch) {
    const Framing prepared{.size = framing.folded_size(),
                           .hop = distance,
                           .fft_size = framing.fft_size,
                           .scale = framing.scale,
                           .shift = framing.shift};
    return frames_setup(computed_type(input, format_of(input).parts), prepared, detect, batch, pitch);
}

}  // namespace clsignal::spectrum
