// AnyChain and AnyJoin: each step checks what it can at once, and build() checks the rest.
#include <algorithm>
#include <set>
#include <utility>

#include "api/handles.hpp"
#include "clsignal/any/chain.hpp"
#include "common/fail.hpp"
#include "families/multirate.hpp"
#include "math/iir_sections.hpp"
#include "pipeline/builder.hpp"
#include "stream/oscillators.hpp"

namespace clsignal {
namespace {

template <class Options>
Options without_chains_own(Options options, std::string_view step) {
    bool set = options.block_size != 0 || options.layout != Layout::interleaved;
    Options defaults;
    set = set || pipeline::input_channels_of(options) != pipeline::input_channels_of(defaults);
    if constexpr (requires { options.zero_point; }) {
        set = set || options.zero_point;
    }
    if (set) {
        refuse("{} has channels, a layout, a block_size or a zero_point, but in a pipeline those come from the chain",
               step);
    }
    return options;
}

void require_between(std::string_view name, double value, double lowest, double highest) {
    if (!(value >= lowest && value <= highest)) {
        refuse("{} is {}, but must be from {} to {}", name, value, lowest, highest);
    }
}

pipeline::UserMap user_map(const std::string& source, fft::MapForm form, SampleType input, SampleType output,
                           const UserData& data) {
    require_same_precision(input, output);
    if (source.empty()) {
        refuse("map is empty, but must be OpenCL C that defines a function named map");
    }
    return {{.map = source, .map_form = form}, output, data};
}

using LinkPtr = std::shared_ptr<const pipeline::Link>;

// The steps after `start`, up to and including `last`, in the order of the signal's flow.
std::vector<pipeline::Link> steps_between(const LinkPtr& start, const LinkPtr& last) {
    std::vector<pipeline::Link> steps;
    for (const pipeline::Link* link = last.get(); link != start.get(); link = link->before.get()) {
        steps.push_back({nullptr, link->step, link->name});
    }
    std::ranges::reverse(steps);
    return steps;
}

// The latest step that both chains have, or null if they share none.
LinkPtr latest_shared(LinkPtr first, const LinkPtr& second) {
    std::set<const pipeline::Link*> in_second;
    for (const pipeline::Link* link = second.get(); link != nullptr; link = link->before.get()) {
        in_second.insert(link);
    }
    while (first && !in_second.contains(first.get())) {
        first = first->before;
    }
    return first;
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

AnyChain AnyChain::matrix(const std::vector<AnyConstSpan>& filters, const MatrixFirOptions& options) const {
    pipeline::MatrixStep step{stream::read_matrix(filters, input_), without_chains_own(options, "matrix")};
    const SampleType output = step.taps.is_complex ? complex_type_of(input_) : output_;
    return with_step(std::move(step), output);
}

AnyChain AnyChain::iir(std::span<const Section> sections) const {
    math::require_defined(sections);
    return with_step(pipeline::IirStep{{sections.begin(), sections.end()}}, output_);
}

AnyChain AnyChain::resample(AnyConstSpan taps, const ResamplerOptions& options) const {
    const stream::Taps checked = stream::read_taps({&taps, 1}, input_);
    return with_step(pipeline::ResampleStep{checked, without_chains_own(options, "resample")},
                     checked.is_complex ? complex_type_of(input_) : output_);
}

AnyChain AnyChain::resample(const ResamplerOptions& options) const {
    return with_step(pipeline::ResampleStep{std::nullopt, without_chains_own(options, "resample")}, output_);
}

AnyChain AnyChain::down_convert(AnyConstSpan taps, const DownConverterOptions& options) const {
    return with_step(
        pipeline::DownConvertStep{stream::read_taps({&taps, 1}, input_), without_chains_own(options, "down_convert"),
                                  multirate::phase_steps_of(options)},
        complex_type_of(input_));
}

AnyChain AnyChain::channelize(AnyConstSpan taps, const ChannelizerOptions& options) const {
    return with_step(pipeline::ChannelizeStep{stream::read_taps({&taps, 1}, input_, multirate::max_channelizer_taps),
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
        refuse("stft has detect set, but in a pipeline a detector is a step of its own");
    }
    return with_step(without_chains_own(options, "stft"), complex_type_of(input_));
}

AnyChain AnyChain::welch(const WelchOptions& options) const {
    return with_step(without_chains_own(options, "welch"), real_type_of(input_));
}

AnyChain AnyChain::cross_spectra(const CrossSpectraOptions& options) const {
    return with_step(without_chains_own(options, "cross_spectra"), complex_type_of(input_));
}

AnyChain AnyChain::istft(const IstftOptions& options, SampleType output) const {
    require_type("istft's input", output_, complex_type_of(input_));
    require_same_precision(input_, output);
    return with_step(pipeline::IstftStep{without_chains_own(options, "istft"), output}, output);
}

AnyChain AnyChain::map(const std::string& source, SampleType output, const UserData& data) const {
    return with_step(pipeline::ElementSteps{.map = user_map(source, fft::MapForm::sample, input_, output, data)},
                     output);
}

AnyChain AnyChain::map_with_previous(const std::string& source, SampleType output, const UserData& data) const {
    return with_step(pipeline::FrameStep{user_map(source, fft::MapForm::with_previous, input_, output, data)}, output);
}

AnyChain AnyChain::real() const { return with_step(pipeline::ElementSteps{.real_part = true}, real_type_of(input_)); }

AnyChain AnyChain::gain(double factor) const {
    pipeline::require_finite_gain(factor, input_);
    return with_step(pipeline::ElementSteps{.gain = factor}, output_);
}

AnyChain AnyChain::fm_demodulate(double deviation) const {
    require_type("fm_demodulate's input", output_, complex_type_of(input_));
    require_between("deviation", deviation, 1e-9, 0.5);
    return with_step(pipeline::FrameStep{pipeline::FmDiscriminator{deviation}}, real_type_of(input_));
}

AnyChain AnyChain::agc(const AgcOptions& options) const {
    require_between("level", options.level, 1e-15, 1e15);
    require_between("time_constant", options.time_constant, 1, 1 << 24);
    require_between("max_gain", options.max_gain, 1e-15, 1e15);
    return with_step(options, output_);
}

AnyChain AnyChain::integrate(std::size_t frames) const {
    require_within("frames", frames, 1, std::size_t{1} << 40);
    return with_step(pipeline::IntegrateStep{frames}, output_);
}

AnyChain AnyChain::named(const std::string& name) const {
    if (!last_ || name.empty()) {
        refuse("named needs a step before it, and a name that is not empty");
    }
    if (!last_->name.empty()) {
        refuse("the step is already named '{}'", last_->name);
    }
    AnyChain renamed = *this;
    renamed.last_ = std::make_shared<pipeline::Link>(pipeline::Link{last_->before, last_->step, name});
    return renamed;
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
    if (stream::has_planar_channels(shape)) {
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
    runtime::Engine& engine = api::engine_of(context_);
    return api::as_stream(engine, pipeline::build(engine, input_, options_, steps_between(nullptr, last_), options));
}

AnyJoin::AnyJoin(std::vector<AnyChain> branches) : branches_(std::move(branches)) {
    require_within("the number of branches", branches_.size(), 2, 16);
    const AnyChain& first = branches_.front();
    for (const AnyChain& branch : branches_) {
        if (&api::engine_of(branch.context_) != &api::engine_of(first.context_) || branch.input_ != first.input_ ||
            branch.options_.channels != first.options_.channels ||
            branch.options_.zero_point != first.options_.zero_point) {
            refuse("branches must share their input, but these differ in context, sample type, channels or zero_point");
        }
    }
}

template <class Step>
AnyChain AnyJoin::joined_by(Step step, SampleType output) const {
    AnyChain trunk = branches_.front();
    for (const AnyChain& branch : branches_) {
        trunk.last_ = latest_shared(trunk.last_, branch.last_);
    }
    for (const AnyChain& branch : branches_) {
        step.branches.push_back(steps_between(trunk.last_, branch.last_));
    }
    return trunk.with_step(std::move(step), output);
}

AnyChain AnyJoin::merge(const MergeOptions& options) const {
    const SampleType input = branches_.front().input_;
    const bool is_complex = std::ranges::count(branches_, complex_type_of(input), &AnyChain::output_type) > 0;
    return joined_by(pipeline::JoinStep{.align = options.align}, computed_type(input, is_complex ? 2 : 1));
}

AnyChain AnyJoin::map(const std::string& source, SampleType output, const JoinMapOptions& options) const {
    require_within("channels", options.channels, 0, stream::max_channels);
    return joined_by(pipeline::JoinStep{.align = options.align,
                                        .map = user_map(source, fft::MapForm::of_inputs, branches_.front().input_,
                                                        output, options.data),
                                        .map_channels = options.channels},
                     output);
}

}  // namespace clsignal
