// The strategy for cl/fir/group_weights.cl.
#include <algorithm>

#include "fir/strategies.hpp"
#include "math/integers.hpp"

namespace clsignal::fir {
namespace {

std::size_t staged_bytes(const Problem& problem, std::size_t items, std::size_t block) {
    return items * (block | 1U) * problem.out_parts() * problem.scalar_bytes();
}

std::vector<dispatch::Candidate> group_weights_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    if (problem.taps > 1 || problem.channels > 1 || problem.responses() == 1) {
        return found;
    }
    for (const std::size_t items : {128U, 64U, 16U}) {
        for (const std::size_t block : {8U, 16U}) {
            // In instructions for each frame. Each block of filters stages the inputs again.
            const std::size_t blocks = math::ceil_div(problem.filters, block);
            const std::size_t products = std::min(block, problem.filters) * problem.in_parts() * problem.tap_parts();
            const std::size_t per_tile = std::max<std::size_t>(items, 64) * blocks * problem.inputs * (12 + products);
            if (facts.allows_group(items) &&
                staged_bytes(problem, items, block) <= dispatch::usable_local_bytes(facts)) {
                found.push_back(
                    {{{"items", items}, {"block", block}},
                     group_call_cost(problem, items * problem.decimation, static_cast<double>(per_tile), facts)});
            }
        }
    }
    return found;
}

Recipe group_weights_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                            const runtime::DeviceFacts& facts) {
    const std::size_t items = parameters.at("items");
    const std::size_t block = parameters.at("block");
    Recipe result{.taps = {.order = {0}}, .frames_per_job = items * problem.decimation};
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "weights";
    stage.program = stream_program("fir/group_weights.cl", problem, facts, 1);
    stage.program.define("ITEMS", items).define("BLOCK", block).define("TAP_PARTS", problem.tap_parts());
    stage.geometry = {.group_size = items, .pieces_per_job = math::ceil_div(problem.filters, block)};
    stage.local_bytes = staged_bytes(problem, items, block);
    stage.loop_steps = (problem.inputs + block) * (block + 2);
    return result;
}

}  // namespace

Strategy group_weights() {
    return {"weights/group", direct_method, KernelFamily::group, group_weights_candidates, group_weights_recipe};
}

}  // namespace clsignal::fir
