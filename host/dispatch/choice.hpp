// The dispatcher: which of a task's offers runs.
#pragma once

#include <functional>
#include <string>

#include "dispatch/task.hpp"

namespace clsignal::dispatch {

/// Calls `prepare` on the tuned offer, if there is one, and then on the others in order, until one does not throw.
/// Returns what was chosen and why. An offer that was passed over shows in that text as a "fallback".
std::string choose(runtime::Engine& engine, const Task& task, const Constraints& constraints,
                   const std::function<void(const Offer&)>& prepare);

/// The same for an operator's table and problem. `prepare` takes the offer's recipe.
template <class Table, class Problem, class Prepare>
std::string choose_recipe(runtime::Engine& engine, const Table& strategies, const Problem& problem,
                          const Constraints& constraints, const Prepare& prepare) {
    return choose(engine, task_for(strategies, problem), constraints, [&](const Offer& offer) {
        prepare(strategies.at(offer.strategy).recipe(problem, offer.candidate.parameters, engine.facts()));
    });
}

}  // namespace clsignal::dispatch
