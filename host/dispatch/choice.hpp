// The dispatcher, which decides which of a task's candidates runs.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "clsignal/choice.hpp"
#include "common/fail.hpp"
#include "dispatch/task.hpp"

namespace clsignal::dispatch {

/// Calls `prepare` on the tuned candidate, if there is one, and then on the others by rank, until a call succeeds.
/// The context's settings complete `requested`.
/// If a tuning record applies and has a crossover, `tuned_crossover` receives that crossover.
KernelChoice choose(runtime::Engine& engine, const Task& task, const Constraints& requested,
                    const std::function<void(const Candidate&)>& prepare,
                    std::optional<std::size_t>* tuned_crossover = nullptr);

/// choose() for an operator's table and problem. `prepare` takes the candidate's recipe.
template <class Table, class Problem, class Prepare>
KernelChoice choose_recipe(runtime::Engine& engine, const Table& strategies, const Problem& problem,
                           const Constraints& constraints, const Prepare& prepare) {
    return choose(engine, task_for(strategies, problem), constraints, [&](const Candidate& candidate) {
        if (candidate.family == KernelFamily::native) {
            fail(ErrorCode::unsupported, "this operator needs an OpenCL device, and has no native path");
        }
        prepare(strategies.at(candidate.strategy).recipe(problem, candidate.parameters, engine.facts()));
    });
}

/// Joins the descriptions of several choices.
std::string describe(std::span<const KernelChoice> choices, std::string_view separator);

/// Refuses double precision on a device without it. choose() calls this first.
void require_precision(const runtime::DeviceFacts& facts, SampleType type);

}  // namespace clsignal::dispatch
