// The operator for cl/pipeline/elementwise.cl.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clsignal/fft.hpp"
#include "dispatch/choice.hpp"
#include "multirate/oscillators.hpp"
#include "stream/operator.hpp"

namespace clsignal::pipeline {

/// In the kernel's order.
enum class Part { shift, window, map, detect };

struct UserMap {
    std::string source;
    SampleType output;
    UserData data;
};

struct ElementSteps {
    std::optional<double> shift{};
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
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct Recipe {
    dispatch::Stage stage;
};

inline std::vector<dispatch::Stage> stages_of(Recipe recipe) { return {std::move(recipe.stage)}; }
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full);
std::vector<dispatch::Task> sample_tasks();

class Elementwise final : public stream::Operator, public multirate::Tunable {
public:
    Elementwise(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints,
                double zero_point);

    [[nodiscard]] stream::Shape shape() const override;
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override { return frames; }
    [[nodiscard]] std::size_t tail_after(std::size_t /*frames*/) const override { return 0; }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override { return frames; }
    [[nodiscard]] std::size_t longest_tail() const override { return 0; }
    [[nodiscard]] std::string describe() const override { return description_; }
    runtime::CompletionPtr submit(const stream::Port& input, std::size_t frames, const stream::Port& output,
                                  runtime::WaitList after) override;
    runtime::CompletionPtr submit_tail(const stream::Port& /*output*/, runtime::WaitList /*after*/) override {
        return {};
    }
    void reset() override;
    void retune(std::span<const double> frequencies) override { oscillators_.retune(frequencies, position_); }

private:
    Problem problem_;
    runtime::Argument zero_point_;
    multirate::Oscillators oscillators_;
    detail::RawBuffer user_data_;
    runtime::MemoryPtr window_;
    std::optional<dispatch::ReadyStage> stage_;
    dispatch::Scratch unused_;
    std::uint64_t position_ = 0;
    std::string description_;
};

}  // namespace clsignal::pipeline
