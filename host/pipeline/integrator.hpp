// The operator for cl/pipeline/integrate.cl: the mean of every `count` consecutive frames.
#pragma once

#include <string>
#include <vector>

#include "dispatch/ready_stage.hpp"
#include "pipeline/step_strategies.hpp"
#include "stream/history.hpp"
#include "stream/operator.hpp"

namespace clsignal::pipeline {

struct IntegrationProblem {
    SampleType input = SampleType::f32;  ///< Floating point.
    std::size_t channels = 1;
    std::size_t block_size = 0;
    std::size_t count = 1;

    static constexpr std::array<std::string_view, 3> strategy_names{"integrate/lanes", "integrate/group",
                                                                    "integrate/native"};

    /// The scalars in one frame.
    [[nodiscard]] std::size_t width() const { return channels * format_of(input).parts; }
    [[nodiscard]] Recipe recipe(std::size_t lanes, const runtime::DeviceFacts& facts) const;
    [[nodiscard]] double native_cycles(std::size_t lanes) const;
    [[nodiscard]] dispatch::CallUnit call_unit() const { return {"frames", channels * format_of(input).bytes()}; }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const { return step_key("integrate", input); }
};

dispatch::Trial trial_for(runtime::Engine& engine, const IntegrationProblem& problem);
std::vector<dispatch::Task> integration_tasks();

/// A call must not be longer than the problem's block size.
class Integrator final : public stream::Operator {
public:
    Integrator(runtime::Engine& engine, const IntegrationProblem& problem, const dispatch::Constraints& constraints);

    [[nodiscard]] StreamShape shape() const override;
    [[nodiscard]] stream::Timing timing() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return {paths_.choice}; }
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override {
        return frames_after(frames) / problem_.count;
    }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override;
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const override {
        return frames_after(frames) % problem_.count > 0 ? 1 : 0;
    }
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const override;
    [[nodiscard]] std::size_t crossover() const override { return paths_.crossover; }

    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override;
    runtime::CompletionPtr submit_tail(const call::View& output, runtime::WaitList after) override;
    void start_at(std::uint64_t position) override;

private:
    /// The frames from the start of the present integration, after `frames` more input frames.
    [[nodiscard]] std::size_t frames_after(std::size_t frames) const;
    /// The frames that the first pass takes as one row.
    [[nodiscard]] std::size_t slices_for(std::size_t frames) const;
    /// Adds the frames, and writes a mean whenever the sums hold `count` frames.
    runtime::CompletionPtr integrate(const call::View& input, std::size_t frames, std::size_t count,
                                     const call::View& output, runtime::WaitList after);
    template <class T>
    void integrate_natively(const call::View& input, std::size_t frames, std::size_t count, const call::View& output);

    runtime::Engine& engine_;
    IntegrationProblem problem_;
    stream::History sums_;     ///< One row of scalars: the sums of a frame, and then their rounding errors.
    std::size_t summed_ = 0;   ///< The frames in `sums_`.
    std::size_t to_skip_ = 0;  ///< The rest of an integration that began before start_at().
    std::size_t lanes_ = 1;
    std::vector<dispatch::ReadyStage> stages_;
    runtime::MemoryPtr slice_sums_;
    dispatch::Paths paths_;
};

}  // namespace clsignal::pipeline
