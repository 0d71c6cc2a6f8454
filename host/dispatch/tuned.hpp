// What tuning has to say of a task: a record of its own, the result of a search, or a neighbour's record.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "dispatch/task.hpp"

namespace clsignal::dispatch {

struct Advice {
    const Offer* offer;
    std::string reason;
};

/// `offers` are the task's under `constraints`. A record that names none of them is passed over.
std::optional<Advice> tuned_choice(runtime::Engine& engine, const Task& task, const Constraints& constraints,
                                   std::span<const Offer> offers);

}  // namespace clsignal::dispatch
