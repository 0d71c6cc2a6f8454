// One problem of one operator, as the dispatcher, the tuner and the self-test see it.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "dispatch/candidate.hpp"
#include "dispatch/stage.hpp"

namespace clsignal::dispatch {

/// The key of a tuning record. Stored files hold these names and values, so they must not change.
struct Key {
    std::string op{};
    std::map<std::string, std::string> traits{};  ///< A record applies only if all the traits are equal.
    std::map<std::string, std::size_t> sizes{};
    /// The factor by which each size may differ from a record's size for the record to apply. Not stored.
    std::map<std::string, double> reach{};
};

/// What the length of a host call is counted in.
struct CallUnit {
    std::string_view name = "frames";
    std::size_t bytes = 1;  ///< The input and the output of one unit.
    bool is_array = false;  ///< Whether the cores must share one unit by splitting its transform.
};

/// A candidate that has been built and run once.
struct TimedCandidate {
    double error = 0;  ///< The relative error against a reference that was computed on the host.
    double tolerance = 0;
    std::function<double()> time{};  ///< Runs one typical call, and returns its duration in seconds.
    std::function<double(std::size_t units)> time_host_call{};  ///< The same for a host call of this length.

    [[nodiscard]] bool is_right() const { return error <= tolerance; }
};

/// Builds a candidate and checks its output. A trial keeps the problem's test data on the device.
/// Throws if the candidate does not build, or does not fit the device.
using Trial = std::function<TimedCandidate(const Candidate&)>;

struct Task {
    Key key{};
    std::string description{};
    std::function<std::vector<Candidate>(const runtime::DeviceFacts&, const Constraints&)> candidates{};
    std::function<std::vector<Stage>(const Candidate&, const runtime::DeviceFacts&)> stages{};
    std::function<Trial(runtime::Engine&)> trial{};
    SampleType input = SampleType::f32;  ///< Determines the precision that the device needs.
    CallUnit unit{};
};

/// `Problem` has `input`, key() and describe(). Its namespace has stages_of(Recipe) and trial_for(engine, problem).
/// A problem with native strategies also has call_unit().
template <class Table, class Problem>
Task task_for(const Table& strategies, const Problem& problem) {
    CallUnit unit;
    if constexpr (requires { problem.call_unit(); }) {
        unit = problem.call_unit();
    }
    return {problem.key(),
            problem.describe(),
            [=](const runtime::DeviceFacts& facts, const Constraints& constraints) {
                return candidates_for(strategies, problem, facts, constraints);
            },
            [=](const Candidate& candidate, const runtime::DeviceFacts& facts) {
                const auto recipe = strategies.at(candidate.strategy).recipe;
                return recipe == nullptr ? std::vector<Stage>()
                                         : stages_of(recipe(problem, candidate.parameters, facts));
            },
            [=](runtime::Engine& engine) { return trial_for(engine, problem); },
            problem.input,
            unit};
}

template <class Problem, class Table>
std::vector<Task> tasks_for(const Table& strategies, const std::vector<Problem>& problems) {
    std::vector<Task> tasks;
    tasks.reserve(problems.size());
    for (const Problem& problem : problems) {
        tasks.push_back(task_for(strategies, problem));
    }
    return tasks;
}

/// The native candidates that may share an operator with the device, best first. Forcing a family leaves none.
inline std::vector<Candidate> native_candidates_of(const Task& task, const runtime::DeviceFacts& facts,
                                                   Constraints constraints) {
    const bool is_forced = std::exchange(constraints.family, KernelFamily::native) != KernelFamily::automatic;
    return is_forced ? std::vector<Candidate>() : task.candidates(facts, constraints);
}

/// Returns the constraints that allow only this candidate.
inline Constraints only(const Candidate& candidate) {
    return {.family = candidate.family, .strategy = std::string(candidate.name), .parameters = candidate.parameters};
}

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace clsignal::dispatch
