// Finds a task's tuned candidate: from the task's own record, from a new search, or from a similar problem's record.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "dispatch/task.hpp"

namespace clsignal::dispatch {

struct TunedChoice {
    Candidate candidate;
    std::string reason;
    std::string record_problem;  ///< The description of the problem that the record was made for.
    std::optional<std::size_t> crossover{};
};

/// `candidates` are the task's candidates under `constraints`. A record that names none of them is ignored,
/// except that the task's own record may name a `lanes` kernel on a GPU, which the record has measured there.
std::optional<TunedChoice> tuned_choice(runtime::Engine& engine, const Task& task, const Constraints& constraints,
                                        std::span<const Candidate> candidates);

}  // namespace clsignal::dispatch
