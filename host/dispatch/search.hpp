// Finding a task's fastest candidate by measurement.
#pragma once

#include <span>

#include "dispatch/store.hpp"

namespace clsignal::dispatch {

/// Searches for as long as the engine's settings allow, going on from the store's checkpoint if an earlier search was
/// cut short, and stores the result under `key`. There is no record if no candidate runs and is right.
Stored search(runtime::Engine& engine, const Task& task, const Key& key, std::span<const Candidate> candidates,
              const Store& store);

}  // namespace clsignal::dispatch
