// The small NR kernels around the LDPC code and the FFT.
// Related kernels form a set. The dispatcher chooses one kernel family for the whole set.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "dispatch/choice.hpp"
#include "dispatch/ready_stage.hpp"

namespace clsignal::nr::core {

enum class KernelSet { transport, modulation, pdsch, peaks, polar, tracking };

struct SetProblem {
    SetProblem(KernelSet kernels, SampleType samples = SampleType::cf32) : set(kernels), input(samples) {}

    KernelSet set;
    SampleType input;  ///< The type of the samples, for a set that reads any.

    [[nodiscard]] std::string describe() const;
    [[nodiscard]] dispatch::Key key() const;
};

struct SetRecipe {
    std::vector<dispatch::Stage> stages;
    std::size_t lanes;
};

inline std::vector<dispatch::Stage> stages_of(SetRecipe recipe) { return std::move(recipe.stages); }
dispatch::Trial trial_for(runtime::Engine& engine, const SetProblem& problem);
dispatch::Task set_task(const SetProblem& problem);

/// Returns device memory that holds a copy of `values`.
template <class T>
runtime::MemoryPtr uploaded(runtime::Engine& engine, const std::vector<T>& values, std::string_view purpose) {
    return engine.allocate(values.size() * sizeof(T), purpose, values.data());
}

/// The kernels of one set that an operator uses.
class Kernels {
public:
    /// Builds and warms up the kernels in `names`. The `fixed` arguments apply to all their launches.
    Kernels(runtime::Engine& engine, const SetProblem& problem, const std::vector<std::string>& names,
            dispatch::Constraints constraints, const dispatch::Arguments& fixed = {});

    runtime::CompletionPtr launch(const std::string& name, std::size_t jobs, const dispatch::Arguments& arguments) {
        return stages_.at(name).launch(arguments, jobs);
    }

    [[nodiscard]] std::size_t lanes() const { return lanes_; }
    [[nodiscard]] const KernelChoice& choice() const { return choice_; }

private:
    std::map<std::string, dispatch::ReadyStage> stages_;
    std::size_t lanes_ = 1;
    KernelChoice choice_;
};

}  // namespace clsignal::nr::core
