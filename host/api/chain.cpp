// AnyChain: each step checks what it can at once, and build() checks the rest.
#include <algorithm>
#include <type_traits>
#include <utility>

#include "api/handles.hpp"
#include "clsignal/pipeline.hpp"
#include "common/fail.hpp"
#include "families/multirate.hpp"
#include "pipeline/builder.hpp"
#include "stream/oscillators.hpp"

namespace clsignal {
namespace {

template <class Options>
Options without_chains_own(const Options& options, std::string_view step) {
    bool set = options.block_size != 0 || options.zero_point;
    if constexpr (requires { options.layout; }) {
        set = set || options.layout != Layout::interleaved ||
              (!std::is_same_v<Options, ChannelizerOptions> && options.channels != 1);
    }
    if (set) {
        refuse("{} has channels, a layout, a block_size or a zero_point, but in a pipeline those come from the chain",
               step);
    }
    return options;
}

}  // namespace

AnyChain::AnyChain(Context context, SampleType input, const ChainOptions& options)
    : context_(std::move(context)), input_(input), output_(computed_type_of(input)), options_(options) {
    require_within("channels", options.channels, 1, stream::max_channels);
    checked_zero_point(options.zero_point, input);
}

template <class Step>
AnyChain AnyChain::with_step(Step step, SampleType output) const {
    AnyChain longer = *this;
    longer.last_ = std::make_shared<pipeline::Link>(pipeline::Link{last_, std::move(step)});
    longer.output_ = output;
    return longer;
}

AnyChain AnyChain::shift(double frequency) const {
    return with_step(pipeline::ElementSteps{.shift = stream::phase_step_for(frequency)}, complex_type_of(input_));
}

AnyChain AnyChain::filter(AnyConstSpan taps, const FirOptions& options) const {
    pipeline::FilterStep step{stream::read_taps({&taps, 1}, input_), without_chains_own(options, "filter")};
    const SampleType output = step.taps.is_complex ? complex_type_of(input_) : output_;
    return with_step(std::move(step), output);
}

AnyChain AnyChain::resample(AnyConstSpan taps, const ResamplerOptions& options) const {
    return with_step(
        pipeline::ResampleStep{multirate::read_real_taps(taps, input_), without_chains_own(options, "resample")},
        output_);
}

AnyChain AnyChain::resample(const ResamplerOptions& options) const {
    return with_step(pipeline::ResampleStep{std::nullopt, without_chains_own(options, "resample")}, output_);
}

AnyChain AnyChain::down_convert(AnyConstSpan taps, const DownConverterOptions& options) const {
    return with_step(
        pipeline::DownConvertStep{multirate::read_real_taps(taps, input_), without_chains_own(options, "down_convert"),
                                  multirate::phase_steps_of(options)},
        complex_type_of(input_));
}

AnyChain AnyChain::channelize(AnyConstSpan taps, const ChannelizerOptions& options) const {
    return with_step(pipeline::ChannelizeStep{multirate::read_real_taps(taps, input_, multirate::max_channelizer_taps),
                                              without_chains_own(options, "channelize")},
                     complex_type_of(input_));
}

AnyChain AnyChain::window(const Window& weights) const {
    require_within("the window's length", weights.weights.size(), 1, 1 << 26);
    read_finite(weights.weights, "window", input_);
    return with_step(pipeline::ElementSteps{.window = weights.weights}, output_);
}

AnyChain AnyChain::fft(std::size_t size) const {
    return stft({.size = size, .hop = size, .window = make_window(WindowKind::boxcar, size), .scaling = Scaling::none});
}

AnyChain AnyChain::stft(const StftOptions& options) const {
    if (options.detect != Detect::none) {
        refuse("stft has detect set, but in a pipeline that is a step of its own, such as power_db()");
    }
    return with_step(without_chains_own(options, "stft"), complex_type_of(input_));
}

AnyChain AnyChain::welch(const WelchOptions& options) const {
    return with_step(without_chains_own(options, "welch"), real_type_of(input_));
}

AnyChain AnyChain::map(const std::string& source, SampleType output, const UserData& data) const {
    require_same_precision(input_, output);
    if (source.empty()) {
        refuse("map is empty, but must be OpenCL C that defines a function named map");
    }
    return with_step(pipeline::ElementSteps{.map = pipeline::UserMap{source, output, data}}, output);
}

AnyChain AnyChain::detect(Detect kind) const {
    if (kind != Detect::magnitude && kind != Detect::power && kind != Detect::power_db) {
        refuse("detect must name the magnitude, the power or the power in dB");
    }
    return with_step(pipeline::ElementSteps{.detect = kind}, real_type_of(input_));
}

AnyChain AnyChain::then(AnyStream&& stream) const {
    const stream::FrontEnd& front_end = detail::Access::front_end(stream);
    const StreamShape shape = stream.shape();
    if (&front_end.engine() != &api::engine_of(context_)) {
        refuse("the stream belongs to another context");
    }
    if (shape.layout == Layout::planar && shape.output_channels > 1) {
        refuse("the stream is planar, but a chain's channels are interleaved");
    }
    // As the first step, a stream may convert the chain's integers itself.
    const bool converts = !last_ && shape.input_type == input_;
    if (!converts) {
        require_type("the stream's input", shape.input_type, output_);
    } else if (options_.zero_point) {
        refuse("the chain has a zero_point, but a first step that is a stream of cu8 has its own");
    }
    AnyChain longer = with_step(pipeline::StreamStep{front_end.op()}, shape.output_type);
    AnyStream(std::move(stream)).reset();
    return longer;
}

AnyStream AnyChain::build(const PipelineOptions& options) const {
    std::vector<pipeline::ChainStep> steps;
    for (const pipeline::Link* link = last_.get(); link != nullptr; link = link->before.get()) {
        steps.push_back(link->step);
    }
    std::ranges::reverse(steps);
    runtime::Engine& engine = api::engine_of(context_);
    return api::as_stream(engine, pipeline::build(engine, input_, options_, steps, options));
}

}  // namespace clsignal
