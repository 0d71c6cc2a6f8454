// The small kernels around the LDPC code and the FFT. Those of one file are chosen together, by their family alone.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "dispatch/choice.hpp"

namespace clsignal::nr::core {

/// Each is the name of a file in cl/nr.
enum class KernelSet { transport, modulation, pdsch, peaks };

struct SetProblem {
    KernelSet set{};

    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct SetRecipe {
    std::vector<dispatch::Stage> stages;
    std::size_t lanes;
};

inline std::vector<dispatch::Stage> stages_of(SetRecipe recipe) { return std::move(recipe.stages); }
dispatch::Trial trial_for(runtime::Engine& engine, const SetProblem& problem);
dispatch::Task set_task(KernelSet set);

class Kernels {
public:
    /// `rehearse` makes the owner's launches, which are then given no jobs. Some runtimes finish compiling, or find
    /// that a kernel does not fit, only at its first launch.
    void choose(runtime::Engine& engine, KernelSet set, dispatch::Constraints constraints,
                const std::function<void()>& rehearse);

    /// The kernel's arguments are the number of jobs and then these.
    runtime::CompletionPtr launch(const std::string& kernel, std::size_t jobs,
                                  std::vector<runtime::Argument> arguments);

    [[nodiscard]] std::size_t lanes() const { return lanes_; }
    [[nodiscard]] const std::string& description() const { return description_; }

private:
    std::map<std::string, dispatch::ReadyStage> stages_;
    dispatch::Scratch unused_;
    std::size_t lanes_ = 1;
    std::string description_;  ///< Empty during the rehearsal.
};

}  // namespace clsignal::nr::core
