// Finding a task's fastest candidate by measurement.
#pragma once

#include <span>

#include "dispatch/store.hpp"

namespace clsignal::dispatch {

/// Searches within the time budget of the engine's settings, and stores the result under `key`.
/// The first of the `native_candidates`, if there is one, is timed against the winner to find the crossover.
/// An interrupted search resumes from its checkpoint in the store.
/// The result has no record if no candidate runs and gives the right output.
Stored search(runtime::Engine& engine, const Task& task, const Key& key, std::span<const Candidate> candidates,
              std::span<const Candidate> native_candidates, const Store& store);

}  // namespace clsignal::dispatch
