// One problem made ready on a device.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "call/view.hpp"
#include "dispatch/ready_stage.hpp"
#include "fft/problem.hpp"
#include "runtime/clfft.hpp"

namespace clsignal::fft {

/// The scratch that an operator's plans share.
struct Workspace {
    std::array<runtime::Scratch, 2> passed{};                                         ///< Between steps.
    std::shared_ptr<runtime::Scratch> within = std::make_shared<runtime::Scratch>();  ///< Of a step's groups.

    [[nodiscard]] std::size_t bytes() const { return passed[0].bytes() + passed[1].bytes() + within->bytes(); }
};

struct PlanCall {
    call::View input{};
    call::View output{};
    std::size_t batch = 0;
    bool inverse = false;
    double scale = 1;
    double zero_point = 0;
    call::View user_data{};  ///< For the user's functions, or for the I/O hooks.
    const runtime::Memory* window = nullptr;
    const runtime::Memory* response = nullptr;
    std::size_t first = 0;  ///< The number of the first transform, where the caller's batch comes in pieces.
};

class Plan {
public:
    /// Chooses a strategy, builds it, and allocates for the usual batch.
    Plan(runtime::Engine& engine, Workspace& workspace, const Problem& problem,
         const dispatch::Constraints& constraints);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] const KernelChoice& choice() const { return choice_; }
    [[nodiscard]] std::size_t lanes() const { return recipe_.lanes; }
    [[nodiscard]] std::size_t transforms_per_row() const { return recipe_.transforms_per_row; }

    runtime::CompletionPtr enqueue(const PlanCall& call, runtime::WaitList after);

private:
    void prepare(Recipe recipe);
    [[nodiscard]] std::size_t chunk_for(std::size_t batch) const;
    std::array<const runtime::Memory*, 2> reserve(std::size_t chunk);

    runtime::Engine& engine_;
    Workspace& workspace_;
    Problem problem_;
    KernelChoice choice_;
    Recipe recipe_;  ///< Without its stages, which are in `stages_`.
    std::vector<dispatch::ReadyStage> stages_;
    std::unique_ptr<runtime::ClfftPlan> clfft_;
    std::size_t fixed_chunk_ = 0;  ///< The batch that clFFT was planned for.
};

}  // namespace clsignal::fft
