// One recipe made ready on a device, with its taps.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "fir/partitions.hpp"

namespace clsignal::fir {

class Plan {
public:
    /// Has the dispatcher choose the recipe.
    static std::unique_ptr<Plan> choose(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps,
                                        const dispatch::Constraints& constraints, double zero_point);

    Plan(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps, const Recipe& recipe,
         double zero_point);

    [[nodiscard]] std::vector<KernelChoice> choices() const;

    /// The new taps must have the same problem.
    void set_taps(const stream::Taps& taps);
    runtime::CompletionPtr launch(const stream::KernelCall& call, runtime::WaitList after);
    void reset();

private:
    runtime::Engine& engine_;
    Problem problem_;
    stream::TapLayout layout_;
    std::size_t frames_per_job_;
    runtime::MemoryPtr taps_;
    std::vector<dispatch::ReadyStage> stages_;
    std::size_t batch_ = 0;  ///< The jobs that `passed_` has room for, if the stages pass any on.
    std::array<runtime::MemoryPtr, 2> passed_;
    std::unique_ptr<Partitions> partitions_;
    KernelChoice choice_;
};

}  // namespace clsignal::fir
