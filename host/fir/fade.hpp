// A cross-fade from old taps: their plan goes on beside the new one, and cl/fir/fade.cl mixes the two outputs.
#pragma once

#include <memory>

#include "fir/plan.hpp"

namespace clsignal::fir {

class Fade {
public:
    Fade(runtime::Engine& engine, const Problem& problem, Bank old_bank, std::unique_ptr<Plan> old_plan,
         std::size_t frames);

    static dispatch::Stage stage_for(const Problem& problem, const runtime::DeviceFacts& facts);

    /// To follow the new plan's launch of the same call.
    runtime::CompletionPtr launch(stream::Call call);
    [[nodiscard]] bool is_over() const { return done_ >= frames_; }

    [[nodiscard]] std::size_t old_taps() const { return old_bank_.longest; }
    /// The taps that are in effect now, on the way to `target`.
    [[nodiscard]] Bank present(const Bank& target) const;

private:
    Problem problem_;
    Bank old_bank_;
    std::unique_ptr<Plan> old_plan_;
    std::size_t frames_;
    std::size_t done_ = 0;
    std::size_t most_outputs_;
    dispatch::ReadyStage mix_;
    dispatch::Scratch old_output_;
    const runtime::Memory* old_memory_;
};

}  // namespace clsignal::fir
