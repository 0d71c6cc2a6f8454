// A FIR recipe with its kernels built and its taps uploaded.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "dispatch/ready_stage.hpp"
#include "fir/partitions.hpp"

namespace clsignal::fir {

class Plan {
public:
    Plan(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps, const Recipe& recipe,
         double zero_point);

    /// The choices of the FFTs that a partitioned filter runs.
    [[nodiscard]] std::vector<KernelChoice> inner_choices() const;

    /// The new taps must match the problem's length, type and number of filters.
    void set_taps(const stream::Taps& taps);
    runtime::CompletionPtr launch(const stream::KernelCall& call, runtime::WaitList after);
    void reset();

private:
    [[nodiscard]] runtime::MemoryPtr uploaded(const stream::Taps& taps) const;

    runtime::Engine& engine_;
    Problem problem_;
    stream::TapLayout layout_;
    std::size_t copies_across_channels_;
    std::size_t frames_per_job_;
    std::size_t jobs_together_;
    runtime::MemoryPtr taps_;
    std::vector<dispatch::ReadyStage> stages_;
    std::size_t batch_ = 0;  ///< The jobs that `intermediate_` has room for, or 0 if the recipe needs no such buffers.
    std::array<runtime::MemoryPtr, 2> intermediate_;
    std::unique_ptr<Partitions> partitions_;
};

}  // namespace clsignal::fir
