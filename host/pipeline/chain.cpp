// From a chain's steps to its operators.
#include <algorithm>
#include <cmath>

#include "common/fail.hpp"
#include "fir/filter.hpp"
#include "multirate/operators.hpp"
#include "pipeline/series.hpp"
#include "pipeline/steps.hpp"
#include "spectrum/welch.hpp"
#include "stream/make.hpp"

namespace clsignal::pipeline {
namespace {

// Makes each step's operator for what the one before gives.
class Builder {
public:
    Builder(runtime::Engine& engine, SampleType input, const ChainOptions& chain, std::size_t block_size)
        : engine_(engine),
          type_(input),
          channels_(chain.channels),
          block_size_(block_size),
          zero_point_(chain.zero_point) {}

    void operator()(const ElementSteps& steps) {
        if (!steps.window.empty()) {
            require_one_channel("window");
        }
        const Problem problem{type_, channels_, block_size_, steps};
        auto op = std::make_unique<Elementwise>(engine_, problem, dispatch::Constraints{},
                                                checked_zero_point(zero_point_, type_));
        if (steps.shift && !retune_) {
            retune_ = [&tuner = *op](double frequency) { tuner.retune({&frequency, 1}); };
        }
        add(std::move(op), format_of(problem.output()).parts);
    }

    void operator()(const FilterStep& step) {
        const std::size_t parts = step.bank.is_complex ? 2 : format_of(type_).parts;
        add(fir::make_filter(engine_, type_, computed_type(type_, parts), step.bank, for_all_channels(step.options)),
            parts);
    }

    void operator()(const ResampleStep& step) {
        const auto taps = step.taps ? std::optional(detail::raw_values(*step.taps)) : std::nullopt;
        add(multirate::make_resampler(engine_, type_, taps, for_all_channels(step.options)), format_of(type_).parts);
    }

    void operator()(const DownConvertStep& step) {
        const std::vector<double> own = multirate::frequencies_of(step.options);
        const auto shifted = [own](double shift) {
            multirate::step_for(shift);
            std::vector<double> sums = own;
            for (double& sum : sums) {
                sum = std::fmod(sum + shift, 1);
            }
            return sums;
        };
        DownConverterOptions options = for_all_channels(step.options);
        options.frequency = 0;
        options.frequencies = shifted(step.shift.value_or(0));
        auto op = multirate::make_down_converter(engine_, type_, detail::raw_values(step.taps), options);
        if (!retune_) {
            retune_ = [&tuner = *op, shifted, fused = step.shift.has_value()](double frequency) {
                tuner.retune(fused ? shifted(frequency) : std::vector{frequency});
            };
        }
        add(std::move(op), 2);
    }

    void operator()(const ChannelizeStep& step) {
        require_one_channel("channelize");
        add(multirate::make_channelizer(engine_, type_, detail::raw_values(step.taps), completed(step.options),
                                        step.detect),
            step.detect == Detect::none ? 2 : 1);
    }

    void operator()(const StftOptions& options) {
        require_one_channel("a transform");
        add(std::make_unique<spectrum::ShortTime>(engine_, type_, spectrum::framing_for(type_, completed(options)),
                                                  options.detect),
            options.detect == Detect::none ? 2 : 1);
    }

    void operator()(const WelchOptions& options) {
        require_one_channel("welch");
        add(std::make_unique<spectrum::Periodogram>(engine_, spectrum::problem_for(type_, completed(options)),
                                                    dispatch::Constraints{}),
            1);
    }

    std::unique_ptr<Series> finish() { return std::make_unique<Series>(engine_, std::move(operators_), retune_); }

private:
    template <class Options>
    [[nodiscard]] Options completed(Options options) const {
        options.block_size = block_size_;
        options.zero_point = zero_point_;
        return options;
    }

    template <class Options>
    [[nodiscard]] Options for_all_channels(Options options) const {
        options.channels = channels_;
        return completed(options);
    }

    void require_one_channel(std::string_view step) const {
        if (channels_ > 1) {
            refuse("{} takes one channel, but the chain has {} channels or bins there", step, channels_);
        }
    }

    void add(std::unique_ptr<stream::Operator> op, std::size_t parts) {
        type_ = computed_type(type_, parts);
        channels_ = op->shape().output_streams;
        block_size_ = std::min(op->most_outputs(block_size_), fir::max_block_size);
        zero_point_.reset();
        operators_.push_back(std::move(op));
    }

    runtime::Engine& engine_;
    SampleType type_;
    std::size_t channels_;
    std::size_t block_size_;
    std::optional<double> zero_point_;
    std::vector<std::unique_ptr<stream::Operator>> operators_;
    Series::Retune retune_;
};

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
}  // namespace clsignal::pipeline

namespace clsignal::detail {

using pipeline::ElementSteps;
using pipeline::without_chains_own;

RawChain::RawChain(Context context, SampleType input, const ChainOptions& options)
    : context_(std::move(context)), input_(input), options_(options) {
    require_within("channels", options.channels, 1, fir::max_channels);
    checked_zero_point(options.zero_point, input);
}

template <class Step>
RawChain RawChain::then(Step step) const {
    RawChain longer = *this;
    longer.last_ = std::make_shared<pipeline::Link>(pipeline::Link{last_, std::move(step)});
    return longer;
}

RawChain RawChain::shift(double frequency) const {
    multirate::step_for(frequency);
    return then(ElementSteps{.shift = frequency});
}

RawChain RawChain::filter(const RawValues& taps, const FirOptions& options) const {
    return then(pipeline::FilterStep{fir::read_bank({taps}, input_), without_chains_own(options, "filter")});
}

RawChain RawChain::resample(const std::optional<RawValues>& taps, const ResamplerOptions& options) const {
    return then(
        pipeline::ResampleStep{taps ? std::optional(multirate::read_taps(*taps, input_, fir::max_taps)) : std::nullopt,
                               without_chains_own(options, "resample")});
}

RawChain RawChain::down_convert(const RawValues& taps, const DownConverterOptions& options) const {
    return then(pipeline::DownConvertStep{multirate::read_taps(taps, input_, fir::max_taps),
                                          without_chains_own(options, "down_convert")});
}

RawChain RawChain::channelize(const RawValues& taps, const ChannelizerOptions& options) const {
    return then(pipeline::ChannelizeStep{multirate::read_taps(taps, input_, multirate::max_bank_taps),
                                         without_chains_own(options, "channelize")});
}

RawChain RawChain::window(const Window& weights) const {
    require_within("the window's length", weights.weights.size(), 1, 1 << 26);
    read_finite(raw_values(weights.weights), "window", input_);
    return then(ElementSteps{.window = weights.weights});
}

RawChain RawChain::fft(std::size_t size) const {
    return then(StftOptions{
        .size = size, .hop = size, .window = make_window(WindowKind::boxcar, size), .scaling = Scaling::none});
}

RawChain RawChain::stft(const StftOptions& options) const {
    if (options.detect != Detect::none) {
        refuse("stft has detect set, but in a pipeline that is a step of its own, such as power_db()");
    }
    return then(without_chains_own(options, "stft"));
}

RawChain RawChain::welch(const WelchOptions& options) const { return then(without_chains_own(options, "welch")); }

RawChain RawChain::map(const std::string& source, SampleType output, const UserData& data) const {
    if (source.empty()) {
        refuse("map is empty, but must be OpenCL C that defines a function named map");
    }
    return then(ElementSteps{.map = pipeline::UserMap{source, output, data}});
}

RawChain RawChain::detect(Detect kind) const { return then(ElementSteps{.detect = kind}); }

RawStream RawChain::build(const PipelineOptions& options) const {
    require_within("block_size", options.block_size, 1, fir::max_block_size);
    std::vector<pipeline::Step> steps;
    for (const pipeline::Link* link = last_.get(); link != nullptr; link = link->before.get()) {
        steps.insert(steps.begin(), link->step);
    }
    if (steps.empty()) {
        steps.emplace_back(ElementSteps{});
    }
    pipeline::Builder builder(*Access::engine(context_), input_, options_, options.block_size);
    for (const pipeline::Step& step : options.fuse ? fused(steps) : steps) {
        std::visit(builder, step);
    }
    return stream::as_stream(context_, builder.finish());
}

}  // namespace clsignal::detail
