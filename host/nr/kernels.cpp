#include "nr/kernels.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace clsignal::nr::core {
namespace {

constexpr std::array set_names{"transport", "modulation", "pdsch", "peaks", "polar", "tracking"};
// The program of each set, in cl/nr.
constexpr std::array set_programs{"transport", "modulation", "pdsch", "search", "search", "tracking"};

struct SetMember {
    KernelSet set;
    const char* kernel;
    std::size_t jobs_per_core;  // The fewest jobs for which another CPU core is used.
    // If not 0, each job takes a whole work-group of this size on a GPU (cl/nr/work_group.cl).
    std::size_t items_per_job = 0;
    std::size_t local_bytes = 0;  // The `group` kernel's local memory, where that is more than a reduction's.
};

constexpr std::array<SetMember, 19> set_members{{{KernelSet::transport, "sum_pieces", 8, 128},
                                                 {KernelSet::transport, "segment", 8, 128},
                                                 {KernelSet::transport, "select_bits", 512},
                                                 {KernelSet::transport, "recover_rate", 2, 128},
                                                 {KernelSet::transport, "join_pieces", 3, 128},
                                                 {KernelSet::transport, "conclude", 1},
                                                 {KernelSet::modulation, "scramble", 65536},
                                                 {KernelSet::modulation, "descramble", 16384},
                                                 {KernelSet::modulation, "map_bits", 2048},
                                                 {KernelSet::modulation, "demap", 2048},
                                                 {KernelSet::pdsch, "fill_grid", 2048},
                                                 {KernelSet::pdsch, "estimate_channel", 64, 64},
                                                 {KernelSet::pdsch, "equalise", 1, 128},
                                                 {KernelSet::pdsch, "recover_planes", 1, 128},
                                                 {KernelSet::tracking, "predict_offsets", 1, 128},
                                                 {KernelSet::tracking, "track_offsets", 1, 128},
                                                 {KernelSet::peaks, "find_peaks", 16, 32},
                                                 {KernelSet::polar, "polar_encode", 256, 64},
                                                 {KernelSet::polar, "polar_decode", 4, 32, 13 << 10}}};

template <KernelFamily Family>
std::vector<dispatch::Candidate> set_candidates(const SetProblem& /*problem*/, const runtime::DeviceFacts& facts) {
    return {{{{"lanes", dispatch::lanes_of(Family, facts, sizeof(float))}}, 1}};
}

SetRecipe set_recipe(const SetProblem& problem, const dispatch::Parameters& parameters,
                     const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::string name = set_programs.at(static_cast<std::size_t>(problem.set));
    runtime::Program program = dispatch::program_for("nr/" + name + ".cl", facts, problem.input, lanes);
    program.define("WIDTH", lanes > 1 ? facts.vector_bytes : 1);
    SetRecipe recipe{{}, lanes};
    for (const SetMember& member : set_members) {
        if (member.set == problem.set) {
            dispatch::Stage stage{program, member.kernel,
                                  dispatch::job_geometry(facts, lanes, 1, member.jobs_per_core)};
            if (member.items_per_job > 0 && lanes == 1) {
                stage.geometry = {.group_size = std::min(member.items_per_job, facts.max_group_size)};
            }
            stage.local_bytes = lanes == 1 ? member.local_bytes : 0;
            stage.loop_steps = lanes > 1 ? std::numeric_limits<std::size_t>::max() : 0;
            recipe.stages.push_back(std::move(stage));
        }
    }
    return recipe;
}

std::array<dispatch::Strategy<SetProblem, SetRecipe>, 2> set_strategies() {
    return {{{"steps/lanes", "steps", KernelFamily::lanes, set_candidates<KernelFamily::lanes>, set_recipe},
             {"steps/group", "steps", KernelFamily::group, set_candidates<KernelFamily::group>, set_recipe}}};
}

}  // namespace

std::string SetProblem::describe() const {
    constexpr std::array texts{"CRCs and rate matching", "scrambling and QAM", "the PDSCH's grid",
                               "the peaks of a PSS",     "polar codes",        "the tracking of time and frequency"};
    const std::string text = texts.at(static_cast<std::size_t>(set));
    return input == SampleType::cf32 ? text : fmt::format("{} in {}", text, format_of(input).name);
}

dispatch::Key SetProblem::key() const {
    return {.op = "nr", .traits = {{"kernels", set_names.at(static_cast<std::size_t>(set))}}};
}

dispatch::Task set_task(const SetProblem& problem) { return task_for(set_strategies(), problem); }

Kernels::Kernels(runtime::Engine& engine, const SetProblem& problem, const std::vector<std::string>& names,
                 dispatch::Constraints constraints, const dispatch::Arguments& fixed) {
    // Each family has one candidate, so there is nothing to search.
    constraints.may_search = false;
    choice_ = choose_recipe(engine, set_strategies(), problem, constraints, [&](const SetRecipe& recipe) {
        lanes_ = recipe.lanes;
        stages_.clear();
        for (const dispatch::Stage& stage : recipe.stages) {
            if (std::ranges::find(names, stage.kernel) != names.end()) {
                stages_.try_emplace(stage.kernel, engine, stage, fixed);
            }
        }
    });
}

}  // namespace clsignal::nr::core
