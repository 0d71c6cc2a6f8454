#include "pipeline/builder.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "families/fir.hpp"
#include "families/multirate.hpp"
#include "families/spectrum.hpp"
#include "stream/series.hpp"

namespace clsignal::pipeline {
namespace {

std::vector<stream::PhaseStep> shifted(std::vector<stream::PhaseStep> steps, stream::PhaseStep shift) {
    for (stream::PhaseStep& step : steps) {
        step += shift;
    }
    return steps;
}

void require_free(bool taken) {
    if (taken) {
        refuse("a stream in this chain has already been built into a pipeline, and cannot be in two");
    }
}

// Makes each step's operator for the previous step's output. Steps after a spectrum treat each bin as a channel.
class Builder {
public:
    Builder(runtime::Engine& engine, SampleType input, const ChainOptions& chain, std::size_t block_size)
        : engine_(engine),
          whole_{.input_type = input,
                 .output_type = input,
                 .input_channels = chain.channels,
                 .output_channels = chain.channels,
                 .block_size = block_size},
          block_size_(block_size),
          zero_point_(chain.zero_point) {}

    void operator()(const ElementSteps& steps) {
        if (!steps.window.empty()) {
            require_one_channel("window");
        }
        add(std::make_shared<Elementwise>(engine_, Problem{type(), channels(), block_size_, steps},
                                          dispatch::Constraints{}, checked_zero_point(zero_point_, type())));
    }

    void operator()(const FilterStep& step) {
        const std::size_t parts = step.taps.is_complex ? 2 : format_of(type()).parts;
        add(fir::make_filter(engine_, type(), computed_type(type(), parts), step.taps, for_all_channels(step.options)));
    }

    void operator()(const ResampleStep& step) {
        add(multirate::make_resampler(engine_, type(), step.taps, for_all_channels(step.options)));
    }

    void operator()(const DownConvertStep& step) {
        const std::shared_ptr<stream::Operator> op =
            multirate::make_down_converter(engine_, type(), step.taps, for_all_channels(step.options),
                                           shifted(step.phase_steps, step.shift.value_or(0)));
        if (step.shift && !retune_) {
            retune_ = [op, own = step.phase_steps](std::span<const stream::PhaseStep> shifts) {
                if (shifts.size() != 1) {
                    refuse("the number of frequencies is {}, but this operator has 1", shifts.size());
                }
                op->retune(shifted(own, shifts.front()));
            };
        }
        add(op);
    }

    void operator()(const ChannelizeStep& step) {
        require_one_channel("channelize");
        add(multirate::make_channelizer(engine_, type(), step.taps, completed(step.options), step.detect));
    }

    void operator()(const StftOptions& options) {
        require_one_channel("a transform");
        const SampleType bins = computed_type(type(), options.detect == Detect::none ? 2 : 1);
        add(spectrum::make_stft(engine_, type(), bins, completed(options)));
    }

    void operator()(const WelchOptions& options) {
        require_one_channel("welch");
        add(spectrum::make_welch(engine_, type(), completed(options)));
    }

    void operator()(const StreamStep& step) {
        require_free(*step.taken);
        const StreamShape own = step.op->shape();
        if (own.input_channels != channels()) {
            refuse("the stream takes {} channels, but the chain has {} channels or bins there", own.input_channels,
                   channels());
        }
        if (own.input_type != type()) {
            (*this)(ElementSteps{});
        }
        streams_.push_back(&step);
        add(step.op);
    }

    std::unique_ptr<stream::Series> finish() {
        auto series = std::make_unique<stream::Series>(engine_, whole_, std::move(members_), retune_);
        for (const StreamStep* step : streams_) {
            require_free(step->taken->exchange(true));
        }
        return series;
    }

private:
    [[nodiscard]] SampleType type() const { return whole_.output_type; }
    [[nodiscard]] std::size_t channels() const { return whole_.output_frame_size(); }

    template <class Options>
    [[nodiscard]] Options completed(Options options) const {
        options.block_size = block_size_;
        options.zero_point = zero_point_;
        return options;
    }

    template <class Options>
    [[nodiscard]] Options for_all_channels(Options options) const {
        options.channels = channels();
        return completed(options);
    }

    void require_one_channel(std::string_view step) const {
        if (channels() > 1) {
            refuse("{} takes one channel, but the chain has {} channels or bins there", step, channels());
        }
    }

    void add(const std::shared_ptr<stream::Operator>& op) {
        const StreamShape own = op->shape();
        whole_.output_type = own.output_type;
        if (whole_.bins > 1) {
            whole_.bins = own.output_frame_size() / whole_.output_channels;
        } else {
            whole_.output_channels = own.output_channels;
            whole_.bins = own.bins;
        }
        if (op->can_retune() && !retune_) {
            retune_ = [op](std::span<const stream::PhaseStep> steps) { op->retune(steps); };
        }
        members_.push_back({op, block_size_});
        block_size_ = std::clamp<std::size_t>(op->most_outputs(block_size_), 1, stream::max_block_size);
        zero_point_.reset();
    }

    runtime::Engine& engine_;
    StreamShape whole_;  // of the steps so far
    std::size_t block_size_;
    std::optional<double> zero_point_;
    std::vector<stream::Series::Member> members_;
    std::vector<const StreamStep*> streams_;
    stream::Series::Retune retune_;
};

}  // namespace

std::unique_ptr<stream::Operator> build(runtime::Engine& engine, SampleType input, const ChainOptions& chain,
                                        const std::vector<ChainStep>& steps, const PipelineOptions& options) {
    require_within("block_size", options.block_size, 1, stream::max_block_size);
    std::vector<ChainStep> final_steps = options.fuse ? fused(steps) : steps;
    if (final_steps.empty()) {
        final_steps.emplace_back(ElementSteps{});
    }
    Builder builder(engine, input, chain, options.block_size);
    for (const ChainStep& step : final_steps) {
        std::visit(builder, step);
    }
    return builder.finish();
}

}  // namespace clsignal::pipeline
