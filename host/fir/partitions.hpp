// Runs cl/fir/partitions.cl and its transforms, and keeps its ring of spectra.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "fft/plan.hpp"
#include "fir/problem.hpp"

namespace clsignal::fir {

class Partitions {
public:
    Partitions(runtime::Engine& engine, const Problem& problem, const Partitioning& shape,
               std::span<const dispatch::Stage> stages, double zero_point);

    /// Those of the forward and the inverse transform.
    [[nodiscard]] std::vector<KernelChoice> choices() const { return {forward_->choice(), inverse_->choice()}; }

    runtime::CompletionPtr launch(const stream::KernelCall& call, const runtime::Memory* responses,
                                  runtime::WaitList after);
    void reset() { oldest_.reset(); }

private:
    Problem problem_;
    Partitioning shape_;
    dispatch::ReadyStage gather_;
    dispatch::ReadyStage multiply_;
    dispatch::ReadyStage scatter_;

    fft::Workspace workspace_;
    std::unique_ptr<fft::Plan> forward_;
    std::unique_ptr<fft::Plan> inverse_;
    runtime::MemoryPtr windows_;
    runtime::MemoryPtr ring_;
    runtime::MemoryPtr sums_;
    /// The number in the stream of the first block that went into the ring, once any has.
    std::optional<std::uint64_t> oldest_;
};

}  // namespace clsignal::fir
