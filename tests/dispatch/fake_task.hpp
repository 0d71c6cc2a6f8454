// A task with scripted times and faults, so that tuning is tested without a clock or a compiler.
#pragma once

#include <map>
#include <set>
#include <stdexcept>

#include "dispatch/choice.hpp"
#include "runtime/access.hpp"
#include "support/workspace.hpp"

namespace clsignal::test {

/// Stands for the death of the process.
struct Crash {};

/// Its candidates are the "slow" method with x = 0 to 3, and the "fast" one with x = 4 to 7, in that order of estimate.
struct FakeTask {
    std::map<std::size_t, double> times{};  ///< By x; 1 for the others.
    std::set<std::size_t> wrong{};
    std::set<std::size_t> crashing{};
    std::set<std::size_t> refused{};  ///< Too large for the device.
    double noise = 0;
    std::size_t size = 100;

    std::vector<std::size_t> built{};
    std::set<std::size_t> timed{};
    std::string description{};
    Random random = seeded(1);

    /// Plans, and returns the chosen x.
    std::size_t plan(const Context& context, const dispatch::Constraints& constraints = {}) {
        built.clear();
        const dispatch::Task task{.key = {"fake", {{"colour", "red"}}, {{"size", size}}, {{"size", 2}}},
                                  .description = "a fake of " + std::to_string(size),
                                  .candidates = candidates,
                                  .stages = stages,
                                  .trial = [this](runtime::Engine&) {
                                      return [this](const dispatch::Candidate& candidate) { return enter(candidate); };
                                  }};
        std::size_t chosen = 0;
        description =
            choose(*detail::Access::engine(context), task, constraints, [&](const dispatch::Candidate& candidate) {
                chosen = candidate.parameters.at("x");
            }).description;
        return chosen;
    }

    static std::vector<dispatch::Candidate> candidates(const runtime::DeviceFacts& facts,
                                                       const dispatch::Constraints& constraints) {
        std::vector<dispatch::Candidate> all;
        all.reserve(8);
        for (std::size_t x = 0; x < 8; ++x) {
            all.push_back({{{"x", x}},
                           dispatch::cost_by_order(x),
                           x / 4,
                           x < 4 ? "slow/lanes" : "fast/lanes",
                           x < 4 ? "slow" : "fast",
                           KernelFamily::lanes});
        }
        return rank(all, facts, constraints);
    }

    /// 7 has the same kernel as 6.
    static std::vector<dispatch::Stage> stages(const dispatch::Candidate& candidate,
                                               const runtime::DeviceFacts& /*facts*/) {
        dispatch::Stage stage{.program = {.file = "common/probe.cl"}};
        stage.program.define("X", std::min<std::size_t>(candidate.parameters.at("x"), 6));
        return {stage};
    }

    dispatch::TimedCandidate enter(const dispatch::Candidate& candidate) {
        const std::size_t x = candidate.parameters.at("x");
        built.push_back(x);
        if (crashing.contains(x)) {
            throw Crash{};
        }
        if (refused.contains(x)) {
            throw Error(ErrorCode::unsupported, "too large");
        }
        return {wrong.contains(x) ? 1.0 : 0.0, 1e-6, [this, x] {
                    timed.insert(x);
                    return (times.contains(x) ? times[x] : 1) * std::exp(noise * std::normal_distribution()(random));
                }};
    }
};

/// An empty tuning folder for a scope.
struct TuningFolder {
    Workspace workspace{};
    ScopedVariable variable{"CLSIGNAL_TUNING_DIR", workspace.path("tuning").string()};

    /// A device whose identity is the same on every machine.
    static Context open(Tuning mode, const std::string& driver = "1.0", TuningOptions options = {.seconds = 1000},
                        const std::function<void(std::string_view)>& log = {}) {
        runtime::FoundDevice found = runtime::discover().devices.at(0);
        found.facts.device = {.name = "Example GPU 3000", .platform = "Example", .driver = driver, .compute_units = 8};
        options.mode = mode;
        return detail::Access::context(
            runtime::open_first({found}, runtime::read_settings({.tuning = options, .log = log})));
    }
};

}  // namespace clsignal::test
