// The operator behind Welch: an FFT with a power detector, followed by cl/spectrum/average.cl.
#pragma once

#include <optional>

#include "spectrum/framer.hpp"

namespace clsignal::spectrum {

struct Problem {
    SampleType input = SampleType::cf32;
    Framing framing{};
    std::size_t averages = 0;
    bool decibels = false;
    bool one_sided = true;  ///< For real samples: adds the power of each bin's negative frequency.

    [[nodiscard]] std::size_t bins() const { return framing.bins(input); }
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct Recipe {
    dispatch::Stage stage{};
    KernelFamily family = KernelFamily::automatic;
    std::size_t pitch = 0;
    std::size_t slices = 1;
    std::size_t chunk = 1;  ///< The rows of powers that each launch processes.
};

inline std::vector<dispatch::Stage> stages_of(Recipe recipe) { return {std::move(recipe.stage)}; }
dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full);
std::array<dispatch::Strategy<Problem, Recipe>, 2> strategies();

/// Refuses a bad option, and names it in the error.
Problem problem_for(SampleType input, const WelchOptions& options);

class Periodogram final : public stream::Operator {
public:
    Periodogram(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints);

    [[nodiscard]] StreamShape shape() const override;
    [[nodiscard]] stream::Timing timing() const override;
    [[nodiscard]] std::vector<KernelChoice> choices() const override {
        return {transform_->choices().front(), choice_};
    }
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const override {
        return rows_after(frames) / averages_;
    }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const override;
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const override {
        return rows_after(frames) % averages_ > 0 ? 1 : 0;
    }
    [[nodiscard]] std::uint64_t first_output_at(std::uint64_t position) const override;
    runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                  runtime::WaitList after) override;
    runtime::CompletionPtr submit_tail(const call::View& output, runtime::WaitList after) override {
        return average(0, summed_, output, after);
    }
    void start_at(std::uint64_t position) override;

private:
    [[nodiscard]] std::size_t rows_after(std::size_t frames) const { return summed_ + framer_.frames_for(frames); }
    void prepare(runtime::Engine& engine, const Recipe& recipe);
    runtime::CompletionPtr average(std::size_t rows, std::size_t averages, const call::View& output,
                                   runtime::WaitList after);

    Problem problem_;
    std::size_t averages_;
    Framer framer_;
    std::size_t chunk_ = 1;
    std::optional<fft::Transform> transform_;
    std::optional<dispatch::ReadyStage> stage_;
    runtime::MemoryPtr powers_;
    runtime::MemoryPtr sums_;
    runtime::MemoryPtr weights_;
    std::size_t summed_ = 0;
    KernelChoice choice_;
};

}  // namespace clsignal::spectrum
