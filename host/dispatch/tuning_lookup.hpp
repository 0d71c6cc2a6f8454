// What tuning has to say of a task: a record of its own, the result of a search, or a neighbour's record.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "dispatch/task.hpp"

namespace clsignal::dispatch {

struct TunedChoice {
    const Candidate* candidate;
    std::string reason;
    std::string record_problem;  ///< The description of the problem that the record was made for.
};

/// `candidates` are the task's under `constraints`. A record that names none of them is passed over.
std::optional<TunedChoice> tuned_choice(runtime::Engine& engine, const Task& task, const Constraints& constraints,
                                        std::span<const Candidate> candidates);

}  // namespace clsignal::dispatch
