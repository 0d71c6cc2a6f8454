// The operator for cl/pipeline/elementwise.cl.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clsignal/fft.hpp"
#include "pipeline/native_steps.hpp"
#include "pipeline/step_strategies.hpp"
#include "stream/operator.hpp"
#include "stream/oscillators.hpp"

namespace clsignal::pipeline {

/// The element-wise operations, in the order in which the kernel applies them.
enum class Part { shift, window, map, real, detect, gain };

struct ElementSteps {
    std::optional<stream::PhaseStep> shift{};
    std::vector<double> window{};
    std::optional<UserMap> map{};
    bool real_part = false;
    Detect detect = Detect::none;
    std::optional<double> gain{};

    [[nodiscard]] std::vector<Part> parts() const;
    [[nodiscard]] bool is_only(Part part) const { return parts() == std::vector{part}; }
};

struct Problem {
    SampleType input = SampleType::cf32;
    std::size_t channels = 1;
    std::size_t block_size = 0;
    ElementSteps steps{};

    static constexpr std::array<std::string_view, 3> strategy_names{"elementwise/lanes", "elementwise/group",
                                                                    "elementwise/native"};

    [[nodiscard]] Recipe recipe(std::size_t lanes, const runtime::DeviceFacts& facts) const;
    [[nodiscard]] double native_cycles(std::size_t lanes) const;
    [[nodiscard]] SampleType output() const;
    [[nodiscard]] dispatch::CallUnit call_unit() const {
        return {"frames", channels * (format_of(input).bytes() + format_of(output()).bytes())};
    }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const { return step_key("elementwise", input); }
};

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full);
std::vector<dispatch::Task> elementwise_tasks();
/// Refuses a gain that is not finite in the precision of `type`.
void require_finite_gain(double gain, SampleType type);

class Elementwise final : public stream::Operator {
public:
    Elementwise(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints,
                double zero_point);

    [[nodiscard]] StreamShape shape() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override { return {paths_.choice}; }
    [[nodiscard]] std::size_t crossover() const override { return paths_.crossover; }
    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override;
    void start_at(std::uint64_t position) override;
    [[nodiscard]] bool can_retune() const override { return problem_.steps.shift.has_value(); }
    void retune(std::span<const stream::PhaseStep> steps) override;
    void set_gain(double gain) override;

private:
    Problem problem_;
    stream::Oscillators oscillators_;
    detail::RawBuffer user_data_;
    runtime::MemoryPtr window_;
    std::optional<dispatch::ReadyStage> stage_;
    std::uint64_t position_ = 0;
    std::unique_ptr<NativeSteps> native_;
    dispatch::Paths paths_;
};

}  // namespace clsignal::pipeline
