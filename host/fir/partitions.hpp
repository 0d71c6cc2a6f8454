// Uniformly partitioned convolution. Runs cl/fir/partitions.cl and its FFTs, and keeps the ring of input spectra.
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
    Partitions(runtime::Engine& engine, const Problem& problem, const Partitioning& partitioning,
               std::span<const dispatch::Stage> stages, double zero_point);

    /// The kernel choices of the forward and the inverse transform.
    [[nodiscard]] std::vector<KernelChoice> choices() const { return {forward_->choice(), inverse_->choice()}; }

    runtime::CompletionPtr launch(const stream::KernelCall& call, const runtime::Memory* responses,
                                  runtime::WaitList after);
    void reset() { oldest_.reset(); }

private:
    Problem problem_;
    Partitioning partitioning_;
    dispatch::ReadyStage gather_;
    dispatch::ReadyStage multiply_;
    dispatch::ReadyStage scatter_;

    fft::Workspace workspace_;
    std::unique_ptr<fft::Plan> forward_;
    std::unique_ptr<fft::Plan> inverse_;
    runtime::MemoryPtr windows_;
    runtime::MemoryPtr ring_;
    runtime::MemoryPtr sums_;
    /// The stream index of the first block that entered the ring. Unset while the ring is empty.
    std::optional<std::uint64_t> oldest_;
};

}  // namespace clsignal::fir
