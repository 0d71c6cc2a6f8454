#include "pipeline/builder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/fail.hpp"
#include "families/fir.hpp"
#include "families/iir.hpp"
#include "families/multirate.hpp"
#include "families/spectrum.hpp"
#include "pipeline/branches.hpp"
#include "pipeline/built_chain.hpp"
#include "pipeline/integrator.hpp"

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

void refuse_to_retune_branches(std::span<const stream::PhaseStep> /*steps*/) {
    refuse("several branches shift or down-convert, so name the step to retune, and use step()");
}

// The exponential average p[n] = decay p[n - 1] + (1 - decay) x[n].
Section exponential_average(double time_constant) {
    const double decay = std::exp(-1 / time_constant);
    return {1 - decay, 0, 0, 1, -decay, 0};
}

// What the builders of a chain and of all its branches share.
struct Build {
    runtime::Engine& engine;
    bool fuse;
    Controls controls{};
    std::vector<std::shared_ptr<std::atomic<bool>>> users_streams{};
};

// Makes each step's operator for the previous step's output. Steps after a spectrum treat each bin as a channel.
class Builder {
public:
    // `source` describes the input as its output.
    Builder(Build& build, const StreamShape& source, std::optional<double> zero_point, bool is_branch)
        : build_(build),
          engine_(build.engine),
          whole_(source),
          block_size_(source.block_size),
          zero_point_(zero_point),
          is_branch_(is_branch) {
        whole_.input_type = source.output_type;
        whole_.input_channels = source.output_frame_size();
    }

    void add_steps(const std::vector<Link>& steps) {
        for (const Link& link : build_.fuse ? fused(steps) : steps) {
            std::visit(*this, link.step);
            if (!link.name.empty()) {
                add_name(std::make_shared<stream::NamedStep>(stream::NamedStep{link.name, members_.back().op}));
            }
        }
    }

    void operator()(const ElementSteps& steps) {
        add(std::make_shared<Elementwise>(engine_, Problem{type(), channels(), block_size_, steps},
                                          dispatch::Constraints{}, checked_zero_point(zero_point_, type())));
    }

    void operator()(const FilterStep& step) {
        add(fir::make_filter(engine_, type(), type_after(step.taps), step.taps, completed(step.options)));
    }

    // A matrix whose outputs make whole spectra changes the number of channels, as a beamformer for each bin does.
    void operator()(const MatrixStep& step) {
        const std::size_t bins = whole_.bins;
        add(fir::make_matrix(engine_, type(), type_after(step.taps), step.taps, completed(step.options)));
        if (channels() % bins == 0) {
            set_frame(channels() / bins, bins);
        }
    }

    void operator()(const IirStep& step) {
        add(iir::make_filter(engine_, type(), step.sections, completed(IirOptions())));
    }

    void operator()(const ResampleStep& step) {
        add(multirate::make_resampler(engine_, type(), step.taps, completed(step.options)));
    }

    void operator()(const DownConvertStep& step) {
        const std::shared_ptr<stream::Operator> op = multirate::make_down_converter(
            engine_, type(), step.taps, completed(step.options), shifted(step.phase_steps, step.shift.value_or(0)));
        if (step.shift && !build_.controls.retune) {
            build_.controls.retune = [op, own = step.phase_steps](std::span<const stream::PhaseStep> shifts) {
                if (shifts.size() != 1) {
                    refuse("the number of frequencies is {}, but this operator has 1", shifts.size());
                }
                op->retune(shifted(own, shifts.front()));
            };
        }
        add(op);
    }

    void operator()(const ChannelizeStep& step) {
        add(multirate::make_channelizer(engine_, type(), step.taps, completed(step.options), step.detect));
    }

    void operator()(const StftOptions& options) {
        const SampleType bins = computed_type(type(), options.detect == Detect::none ? 2 : 1);
        add(spectrum::make_stft(engine_, type(), bins, completed(options)));
    }

    void operator()(const WelchOptions& options) { add(spectrum::make_welch(engine_, type(), completed(options))); }

    void operator()(const CrossSpectraOptions& options) {
        add(spectrum::make_cross_spectra(engine_, type(), completed(options)));
    }

    // The chain's frames are whole spectra, so its channels follow from the bins of one spectrum.
    void operator()(IstftStep step) {
        convert_integers();
        const std::size_t points = step.options.fft_size > 0 ? step.options.fft_size : step.options.size;
        require_within("size", step.options.size, 1, points);
        const std::size_t bins = format_of(step.output).parts == 1 ? points / 2 + 1 : points;
        if (channels() % bins != 0 || (whole_.bins > 1 && whole_.bins != bins)) {
            refuse("istft to {} samples takes spectra of {} bins, but the chain has {} channels of {} bins there",
                   format_of(step.output).name, bins, whole_.output_channels, whole_.bins);
        }
        step.options.channels = channels() / bins;
        step.options.block_size = block_size_;
        add(spectrum::make_istft(engine_, step.output, step.options));
    }

    void operator()(const FrameStep& step) {
        convert_integers();
        add_frame_map({channels()}, channels(), step.function);
    }

    // One branch is the signal, and the other its mean power. A causal average must not be aligned.
    void operator()(const AgcOptions& options) {
        const StreamShape before = whole_;
        const std::vector<Link> mean_power{{nullptr, ElementSteps{.detect = Detect::power}},
                                           {nullptr, IirStep{{exponential_average(options.time_constant)}}}};
        add_branches({{}, mean_power}, false);
        const std::size_t width = before.output_frame_size();
        add_frame_map({width, width}, width, GainControl{options.level, options.time_constant, options.max_gain});
        set_frame(before.output_channels, before.bins);
    }

    void operator()(const IntegrateStep& step) {
        convert_integers();
        add(std::make_shared<Integrator>(engine_, IntegrationProblem{type(), channels(), block_size_, step.count},
                                         dispatch::Constraints{}));
    }

    void operator()(const JoinStep& step) {
        const std::vector<std::size_t> branch_channels = add_branches(step.branches, step.align);
        if (!step.map) {
            return;
        }
        const std::size_t bins = whole_.bins;
        const std::size_t outputs = step.map_channels > 0 ? step.map_channels : std::ranges::max(branch_channels);
        std::vector<std::size_t> widths;
        for (const std::size_t own : branch_channels) {
            if (own != 1 && own != outputs) {
                refuse("branch {} has {} channels, but a map of {} channels needs that many or one", widths.size() + 1,
                       own, outputs);
            }
            widths.push_back(own * bins);
        }
        add_frame_map(widths, outputs * bins, *step.map);
        set_frame(outputs, bins);
    }

    void operator()(const StreamStep& step) {
        require_free(*step.taken);
        if (std::ranges::count(build_.users_streams, step.taken) > 0) {
            refuse("a stream lies in two branches, but can run only once");
        }
        const StreamShape own = step.op->shape();
        if (own.input_frame_size() != channels()) {
            refuse("the stream takes {} channels, but the chain has {} channels or bins there", own.input_frame_size(),
                   channels());
        }
        if (own.input_type != type()) {
            convert_integers();
            require_type("the stream's input", own.input_type, type());
        }
        build_.users_streams.push_back(step.taken);
        for (const std::shared_ptr<stream::NamedStep>& inner : step.op->named_steps()) {
            add_name(inner);
        }
        add(step.op);
    }

    std::unique_ptr<BuiltChain> finish() {
        if (members_.empty()) {
            (*this)(ElementSteps{});
        }
        auto built = std::make_unique<BuiltChain>(engine_, whole_, std::move(members_), build_.controls);
        for (const auto& taken : build_.users_streams) {
            require_free(taken->exchange(true));
        }
        return built;
    }

private:
    [[nodiscard]] SampleType type() const { return whole_.output_type; }
    [[nodiscard]] std::size_t channels() const { return whole_.output_frame_size(); }
    [[nodiscard]] SampleType type_after(const stream::Taps& taps) const {
        return computed_type(type(), taps.is_complex ? 2 : format_of(type()).parts);
    }

    template <class Options>
    [[nodiscard]] Options completed(Options options) const {
        input_channels_of(options) = channels();
        options.block_size = block_size_;
        options.zero_point = zero_point_;
        return options;
    }

    // For a step that takes only floating point.
    void convert_integers() {
        if (format_of(type()).is_integer) {
            (*this)(ElementSteps{});
        }
    }

    void set_frame(std::size_t channels, std::size_t bins) {
        whole_.output_channels = channels;
        whole_.bins = bins;
    }

    void add_frame_map(std::vector<std::size_t> input_channels, std::size_t outputs, const FrameFunction& function) {
        const FrameProblem problem{type(), std::move(input_channels), outputs, block_size_, function};
        add(std::make_shared<FrameMap>(engine_, problem, dispatch::Constraints{}));
    }

    // Merges the branches' channels, and returns the number of channels in each branch.
    std::vector<std::size_t> add_branches(const std::vector<std::vector<Link>>& steps_of_branches, bool aligned) {
        convert_integers();
        StreamShape source = whole_;
        source.block_size = block_size_;
        std::vector<Branch> branches;
        std::vector<std::size_t> branch_channels;
        std::size_t bins = 0;
        const Retune earlier = std::exchange(build_.controls.retune, {});
        Retune in_branches;
        for (const std::vector<Link>& steps : steps_of_branches) {
            Builder branch(build_, source, std::nullopt, true);
            branch.add_steps(steps);
            if (const Retune own = std::exchange(build_.controls.retune, {})) {
                in_branches = in_branches ? Retune(refuse_to_retune_branches) : own;
            }
            if (!branches.empty() && branch.whole_.bins != bins) {
                refuse("branches can only join with equally many bins, but branch 1 has {} and branch {} has {}", bins,
                       branches.size() + 1, branch.whole_.bins);
            }
            bins = branch.whole_.bins;
            branch_channels.push_back(branch.whole_.output_channels);
            branches.push_back(
                {steps.empty() ? nullptr
                               : std::make_shared<stream::Series>(engine_, branch.whole_, std::move(branch.members_))});
        }
        build_.controls.retune = earlier ? earlier : in_branches;
        if (aligned) {
            align(branches);
        }
        add(std::make_shared<Branches>(engine_, source, branches));
        set_frame(members_.back().op->shape().output_frame_size() / bins, bins);
        return branch_channels;
    }

    void add_name(const std::shared_ptr<stream::NamedStep>& step) {
        if (std::ranges::count(build_.controls.named_steps, step->name, &stream::NamedStep::name) > 0) {
            refuse("two steps are named '{}', or that step lies in two branches", step->name);
        }
        step->is_in_branch = step->is_in_branch || is_branch_;
        build_.controls.named_steps.push_back(step);
    }

    void add(const std::shared_ptr<stream::Operator>& op) {
        const StreamShape own = op->shape();
        whole_.output_type = own.output_type;
        if (whole_.bins > 1 && own.output_frame_size() % whole_.output_channels == 0) {
            whole_.bins = own.output_frame_size() / whole_.output_channels;
        } else {
            set_frame(own.output_channels, own.bins);
        }
        if (op->can_retune() && !build_.controls.retune) {
            build_.controls.retune = [op](std::span<const stream::PhaseStep> steps) { op->retune(steps); };
        }
        members_.push_back({op, block_size_});
        block_size_ = std::clamp<std::size_t>(op->most_outputs(block_size_), 1, stream::max_block_size);
        zero_point_.reset();
    }

    Build& build_;
    runtime::Engine& engine_;
    StreamShape whole_;  // of the steps so far
    std::size_t block_size_;
    std::optional<double> zero_point_;
    bool is_branch_;
    std::vector<stream::Series::Member> members_;
};

}  // namespace

std::unique_ptr<stream::Operator> build(runtime::Engine& engine, SampleType input, const ChainOptions& chain,
                                        const std::vector<Link>& steps, const PipelineOptions& options) {
    require_within("block_size", options.block_size, 1, stream::max_block_size);
    Build shared{engine, options.fuse};
    const StreamShape source{.output_type = input, .output_channels = chain.channels, .block_size = options.block_size};
    Builder builder(shared, source, chain.zero_point, false);
    builder.add_steps(steps);
    return builder.finish();
}

}  // namespace clsignal::pipeline
