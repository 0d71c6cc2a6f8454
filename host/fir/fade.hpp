// A cross-fade from old taps to new taps. Both filters run, and their outputs are mixed.
#pragma once

#include <optional>

#include "fir/plans.hpp"

namespace clsignal::fir {

class Fade {
public:
    Fade(runtime::Engine& engine, const Problem& problem, stream::Taps old_taps, Plans old_plans, std::size_t frames);

    static dispatch::Stage stage_for(const Problem& problem, const runtime::DeviceFacts& facts);

    /// Runs the old filter and mixes it into the output. Must follow the new plan's launch of the same call.
    runtime::CompletionPtr launch(stream::KernelCall call);
    /// The same for one channel of a native tile. The fade advances with the last channel.
    void run(const stream::NativeTile& tile, std::size_t channel);
    [[nodiscard]] const Plans& old_plans() const { return old_plans_; }
    void finish() { done_ = frames_; }
    [[nodiscard]] bool is_over() const { return done_ >= frames_; }

    [[nodiscard]] std::size_t old_length() const { return old_taps_.longest; }
    /// Returns the effective taps at this point of the fade to `target`.
    [[nodiscard]] stream::Taps present(const stream::Taps& target) const;

private:
    Problem problem_;
    stream::Taps old_taps_;
    Plans old_plans_;
    std::size_t frames_;
    std::size_t done_ = 0;
    std::size_t most_outputs_;
    std::optional<dispatch::ReadyStage> mix_;
    runtime::MemoryPtr old_output_;
    native::Array<std::byte> old_tile_;  ///< The old taps' output for one native tile.
};

}  // namespace clsignal::fir
