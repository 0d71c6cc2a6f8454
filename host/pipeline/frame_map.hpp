// The operator for cl/pipeline/frame_map.cl: FM demodulation, the gain of an AGC, and the maps that see whole frames.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "dispatch/ready_stage.hpp"
#include "pipeline/step_strategies.hpp"
#include "stream/history.hpp"
#include "stream/operator.hpp"

namespace clsignal::pipeline {

struct FmDiscriminator {
    double deviation;  ///< In cycles per sample.

    [[nodiscard]] double output_per_radian() const;
};

/// Takes two inputs: the signal, and the exponential average of its power from a state of zero.
struct GainControl {
    double level;
    double time_constant;  ///< In frames.
    double max_gain;

    /// The frames after which the sum of the average's weights is 1, to within rounding in the precision of `type`.
    [[nodiscard]] std::size_t settling_frames(SampleType type) const;
};

using FrameFunction = std::variant<FmDiscriminator, GainControl, UserMap>;

struct FrameProblem {
    SampleType input = SampleType::cf32;  ///< Floating point.
    /// The channels of each input, in their order within a frame. Each number divides `channels`.
    std::vector<std::size_t> input_channels{1};
    std::size_t channels = 1;
    std::size_t block_size = 0;
    FrameFunction function;

    static constexpr std::array<std::string_view, 3> strategy_names{"frame-map/lanes", "frame-map/group",
                                                                    "frame-map/native"};

    [[nodiscard]] SampleType output() const;
    [[nodiscard]] std::size_t frame_size() const;
    [[nodiscard]] Recipe recipe(std::size_t lanes, const runtime::DeviceFacts& facts) const;
    [[nodiscard]] double native_cycles(std::size_t lanes) const;
    [[nodiscard]] dispatch::CallUnit call_unit() const {
        return {"frames", frame_size() * format_of(input).bytes() + channels * format_of(output()).bytes()};
    }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const { return step_key("frame-map", input); }
};

dispatch::Trial trial_for(runtime::Engine& engine, const FrameProblem& problem);
std::vector<dispatch::Task> frame_map_tasks();

/// One call on the calling thread.
struct NativeFrames {
    const std::byte* input;
    std::size_t frames;
    const std::byte* previous;  ///< The frame before `input`.
    std::uint64_t elapsed;      ///< The frames since the stream started.
    std::byte* output;
};

using NativeFrameFunction = std::function<void(const NativeFrames&)>;

/// The problem's function must not be the user's.
NativeFrameFunction native_frame_function(const runtime::DeviceFacts& facts, const FrameProblem& problem);

class FrameMap final : public stream::Operator {
public:
    FrameMap(runtime::Engine& engine, const FrameProblem& problem, const dispatch::Constraints& constraints);

    [[nodiscard]] StreamShape shape() const override { return shape_; }
    [[nodiscard]] stream::Timing timing() const override { return timing_; }
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return {paths_.choice}; }
    [[nodiscard]] std::size_t crossover() const override { return paths_.crossover; }
    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override;
    void start_at(std::uint64_t position) override;

private:
    void run_natively(const call::View& input, std::size_t frames, const call::View& output);

    runtime::Engine& engine_;
    StreamShape shape_;
    stream::Timing timing_;
    stream::History last_frame_;  ///< One row, which holds the samples of one frame.
    std::uint64_t start_ = 0;
    std::uint64_t elapsed_ = 0;
    detail::RawBuffer user_data_;
    std::optional<dispatch::ReadyStage> stage_;
    NativeFrameFunction native_;
    dispatch::Paths paths_;
};

}  // namespace clsignal::pipeline
