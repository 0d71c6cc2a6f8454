// The operator for cl/pipeline/elementwise.cl.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clsignal/fft.hpp"
#include "dispatch/paths.hpp"
#include "pipeline/native_steps.hpp"
#include "stream/operator.hpp"
#include "stream/oscillators.hpp"

namespace clsignal::pipeline {

/// The element-wise operations, in the order in which the kernel applies them.
enum class Part { shift, window, map, detect };

struct UserMap {
    std::string source;
    SampleType output;
    UserData data;
};

struct ElementSteps {
    std::optional<stream::PhaseStep> shift{};
    std::vector<double> window{};
    std::optional<UserMap> map{};
    Detect detect = Detect::none;

    [[nodiscard]] std::vector<Part> parts() const;
    [[nodiscard]] bool is_only(Part part) const { return parts() == std::vector{part}; }
};

struct Problem {
    SampleType input = SampleType::cf32;
    std::size_t channels = 1;
    std::size_t block_size = 0;
    ElementSteps steps{};

    [[nodiscard]] SampleType output() const;
    [[nodiscard]] dispatch::CallUnit call_unit() const {
        return {"frames", channels * (format_of(input).bytes() + format_of(output()).bytes())};
    }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct Recipe {
    dispatch::Stage stage;
};

inline std::vector<dispatch::Stage> stages_of(Recipe recipe) { return {std::move(recipe.stage)}; }
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full);
std::vector<dispatch::Task> self_test_tasks();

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
    void retune(std::span<const stream::PhaseStep> steps) override { oscillators_.retune(steps, position_); }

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
