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

}  // namespace clsignal::dispatch
