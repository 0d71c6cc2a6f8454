// A cross-fade from old taps to new taps. Both filters run, and cl/fir/fade.cl mixes their outputs.
#pragma once

#include <memory>

#include "fir/plan.hpp"

namespace clsignal::fir {

class Fade {
public:
    Fade(runtime::Engine& engine, const Problem& problem, stream::Taps old_taps, std::unique_ptr<Plan> old_plan,
         std::size_t frames);

    static dispatch::Stage stage_for(const Problem& problem, const runtime::DeviceFacts& facts);

    /// Runs the old filter and mixes it into the output. Must follow the new plan's launch of the same call.
    runtime::CompletionPtr launch(stream::KernelCall call);
    [[nodiscard]] bool is_over() const { return done_ >= frames_; }

    [[nodiscard]] std::size_t old_length() const { return old_taps_.longest; }
    /// Returns the effective taps at this point of the fade to `target`.
    [[nodiscard]] stream::Taps present(const stream::Taps& target) const;

private:
    Problem problem_;
    stream::Taps old_taps_;
    std::unique_ptr<Plan> old_plan_;
    std::size_t frames_;
    std::size_t done_ = 0;
    std::size_t most_outputs_;
    dispatch::ReadyStage mix_;
    runtime::MemoryPtr old_output_;
};

}  // namespace clsignal::fir
