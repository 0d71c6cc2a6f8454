// What the operators of the pipeline's own steps have in common: one strategy and one candidate in each family.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clsignal/any/stream.hpp"
#include "clsignal/transform.hpp"
#include "dispatch/paths.hpp"
#include "fft/user_code.hpp"
#include "native/samples.hpp"

namespace clsignal::pipeline {

/// The user's function, with the type of its result.
struct UserMap {
    fft::UserCode code;
    SampleType output;
    UserData data;
};

/// A step's kernels, in the order in which they run.
struct Recipe {
    std::vector<dispatch::Stage> stages;
    std::size_t lanes;
};

inline std::vector<dispatch::Stage> stages_of(Recipe recipe) { return std::move(recipe.stages); }

template <class Problem, KernelFamily Family>
std::vector<dispatch::Candidate> step_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    if constexpr (Family == KernelFamily::native) {
        const std::size_t lanes = native::widest_lanes(facts, problem.input);
        const double cycles = problem.native_cycles(lanes);
        return cycles > 0 ? std::vector<dispatch::Candidate>{{{{"lanes", lanes}}, cycles}}
                          : std::vector<dispatch::Candidate>();
    }
    return {{{{"lanes", dispatch::lanes_of(Family, facts, format_of(problem.input).scalar_bytes())}}, 1}};
}

template <class Problem>
Recipe step_recipe(const Problem& problem, const dispatch::Parameters& parameters, const runtime::DeviceFacts& facts) {
    return problem.recipe(parameters.at("lanes"), facts);
}

/// `Problem` has these members, beyond those that the dispatcher needs:
/// `strategy_names`, for the lanes, group and native families; recipe(lanes, facts);
/// and native_cycles(lanes), which estimates the cycles for one frame, or is 0 if the native loops cannot run the step.
template <class Problem>
auto step_strategies() {
    using Family = KernelFamily;
    using Strategy = dispatch::Strategy<Problem, Recipe>;
    const auto& names = Problem::strategy_names;
    const std::string_view method = names[0].substr(0, names[0].find('/'));
    return std::array{
        Strategy{names[0], method, Family::lanes, step_candidates<Problem, Family::lanes>, step_recipe<Problem>},
        Strategy{names[1], method, Family::group, step_candidates<Problem, Family::group>, step_recipe<Problem>},
        Strategy{names[2], method, Family::native, step_candidates<Problem, Family::native>}};
}

/// dispatch::choose_paths() for a step. With one candidate in each family, there is nothing to search.
template <class Problem, class OnDevice, class Natively>
dispatch::Paths choose_step_paths(runtime::Engine& engine, const Problem& problem, dispatch::Constraints constraints,
                                  const OnDevice& on_device, const Natively& natively) {
    constraints.may_search = false;
    return choose_paths(engine, step_strategies<Problem>(), problem, constraints, on_device,
                        [&](const dispatch::Candidate& /*candidate*/) { natively(); });
}

template <class Problem>
dispatch::Task step_task(const Problem& problem) {
    return task_for(step_strategies<Problem>(), problem);
}

/// The key of a step that is never tuned.
inline dispatch::Key step_key(std::string op, SampleType input) {
    return {.op = std::move(op), .traits = {{"input", std::string(format_of(input).name)}}};
}

/// The shape of a step with interleaved channels.
inline StreamShape step_shape(SampleType input, std::size_t input_channels, SampleType output,
                              std::size_t output_channels, std::size_t block_size) {
    return {.input_type = input,
            .output_type = output,
            .input_channels = input_channels,
            .output_channels = output_channels,
            .block_size = block_size};
}

}  // namespace clsignal::pipeline
