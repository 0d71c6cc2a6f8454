// An FFT problem with its kernels built and ready to launch.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "call/view.hpp"
#include "common/values.hpp"
#include "dispatch/paths.hpp"
#include "dispatch/ready_stage.hpp"
#include "fft/problem.hpp"
#include "runtime/clfft.hpp"

namespace clsignal::fft {

/// The scratch that an operator's plans share.
struct Workspace {
    /// The intermediate arrays between steps.
    std::array<runtime::Scratch, 2> intermediate{};
    /// The scratch memory of one step's work-groups.
    std::shared_ptr<runtime::Scratch> group_scratch = std::make_shared<runtime::Scratch>();

    [[nodiscard]] std::size_t bytes() const {
        return intermediate[0].bytes() + intermediate[1].bytes() + group_scratch->bytes();
    }
};

/// The arguments of Plan::enqueue().
struct PlanCall {
    call::View input{};
    call::View output{};
    std::size_t batch = 0;
    bool inverse = false;
    double scale = 1;
    double zero_point = 0;
    call::View user_data{};  ///< For the user's functions, or for the hooks.
    const runtime::Memory* window = nullptr;
    const runtime::Memory* response = nullptr;
    std::size_t first = 0;  ///< The index of the first transform, if the caller's batch is split into pieces.
};

class Plan {
public:
    /// Chooses a strategy, builds its kernels, and allocates scratch memory for the problem's batch.
    /// If `prepare_native` is set, the dispatcher chooses both paths, and calls `prepare_native` if there is a native
    /// path.
    Plan(runtime::Engine& engine, Workspace& workspace, const Problem& problem,
         const dispatch::Constraints& constraints, const std::function<void()>& prepare_native = {});
    /// Builds a recipe that another operator's strategy has chosen. The plan then has no choice() of its own.
    Plan(runtime::Engine& engine, Workspace& workspace, Problem problem, Recipe recipe);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] const KernelChoice& choice() const { return paths_.choice; }
    [[nodiscard]] std::size_t crossover() const { return paths_.crossover; }
    [[nodiscard]] std::size_t lanes() const { return recipe_.lanes; }
    [[nodiscard]] std::size_t transforms_per_row() const { return recipe_.transforms_per_row; }

    /// Makes the table for PlanCall::response from one factor for each bin.
    [[nodiscard]] runtime::MemoryPtr upload_response(const Values& bins) const;

    runtime::CompletionPtr enqueue(const PlanCall& call, runtime::WaitList after);

private:
    void prepare(Recipe recipe);
    [[nodiscard]] std::size_t chunk_for(std::size_t batch) const;
    std::array<const runtime::Memory*, 2> reserve(std::size_t chunk);

    runtime::Engine& engine_;
    Workspace& workspace_;
    Problem problem_;
    dispatch::Paths paths_;
    Recipe recipe_;  ///< Its stages have been moved into `stages_`.
    std::vector<dispatch::ReadyStage> stages_;
    std::unique_ptr<runtime::ClfftPlan> clfft_;
    std::size_t fixed_chunk_ = 0;  ///< The batch that clFFT was planned for.
};

}  // namespace clsignal::fft
