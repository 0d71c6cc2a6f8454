// An operator has two paths: kernels on the device, and native loops on the calling thread.
// A host call takes the native path if its length is at most the operator's crossover.
#pragma once

#include <cstddef>
#include <functional>

#include "call/view.hpp"
#include "dispatch/choice.hpp"

namespace clsignal::dispatch {

struct Paths {
    /// The choice for the device, or the native choice if the operator has no device path.
    /// The description also gives the crossover and the native choice.
    KernelChoice choice{};
    /// In the task's units. 0 if the operator has no native path, and call::always_native if it has no device path.
    std::size_t crossover = 0;
};

/// Like choose(), for both paths. `prepare` gets a candidate for the device, and then a native candidate.
/// A forced kernel family leaves one path.
Paths choose_paths(runtime::Engine& engine, const Task& task, const Constraints& requested,
                   const std::function<void(const Candidate&)>& prepare);

/// choose_paths() for an operator's table and problem.
/// `on_device` takes a candidate's recipe, and `natively` takes a native candidate itself.
template <class Table, class Problem, class OnDevice, class Natively>
Paths choose_paths(runtime::Engine& engine, const Table& strategies, const Problem& problem,
                   const Constraints& constraints, const OnDevice& on_device, const Natively& natively) {
    return choose_paths(engine, task_for(strategies, problem), constraints, [&](const Candidate& candidate) {
        if (candidate.family == KernelFamily::native) {
            natively(candidate);
        } else {
            on_device(strategies.at(candidate.strategy).recipe(problem, candidate.parameters, engine.facts()));
        }
    });
}

/// The length at which the device is expected to catch up with native loops that take `cycles` for each unit.
/// A call on the device makes this many `launches`.
std::size_t estimated_crossover(double cycles, const CallUnit& unit, const runtime::DeviceFacts& facts,
                                std::size_t launches = 1);

/// Times host calls of growing length on both paths, and returns the length at which the device catches up.
std::size_t measured_crossover(const TimedCandidate& device, const TimedCandidate& native, const CallUnit& unit);

}  // namespace clsignal::dispatch
