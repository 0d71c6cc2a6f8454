// The strategy for cl/fir/group_overlap_save.cl.
#include <numeric>

#include "fft/group_plan.hpp"
#include "fir/segments.hpp"
#include "fir/strategies.hpp"

namespace clsignal::fir {
namespace {

std::optional<fft::GroupPlan> plan_for(const Problem& problem, std::size_t size, std::size_t points, std::size_t group,
                                       const runtime::DeviceFacts& facts) {
    constexpr std::size_t most_points_in_registers = 32;
    if (problem.inputs * points > most_points_in_registers) {
        return std::nullopt;
    }
    return fft::GroupPlan::fit(size, points, problem.scalar_bytes(), facts, false, group);
}

std::vector<dispatch::Candidate> group_overlap_save_candidates(const Problem& problem,
                                                               const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (const Segments& segments : possible_segments(problem, min_fft_size, 1)) {
        for (const std::size_t points : {16U, 8U, 32U}) {
            for (const std::size_t group : {128U, 256U, 64U, 1U}) {
                if (const auto plan = plan_for(problem, segments.size, points, group, facts)) {
                    const double cost = plan->cost(problem.filters * problem.inputs > 1) *
                                        static_cast<double>(problem.filters + problem.inputs);
                    found.push_back(
                        {{{"fft_size", segments.size}, {"points", points}, {"group", group}},
                         call_cost(problem, segments.frames_per_transform, cost, facts.device.compute_units)});
                }
            }
        }
    }
    return found;
}

Recipe group_overlap_save_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                                 const runtime::DeviceFacts& facts) {
    const Segments segments(problem, parameters.at("fft_size"), 1);
    Recipe result{.taps = {.fft_size = segments.size, .order = std::vector<std::uint32_t>(segments.size)},
                  .frames_per_job = segments.frames_per_transform};
    std::iota(result.taps.order.begin(), result.taps.order.end(), 0U);
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "overlap_save";
    stage.program = stream_program("fir/group_overlap_save.cl", problem, facts, 1);
    stage.program.define("SEGMENT_SIZE", segments.size);
    plan_for(problem, segments.size, parameters.at("points"), parameters.at("group"), facts).value().add_to(stage);
    stage.constants["overlap"] = segments.overlap;
    return result;
}

}  // namespace

Strategy group_overlap_save() {
    return {"overlap-save/group", overlap_save_method, KernelFamily::group, group_overlap_save_candidates,
            group_overlap_save_recipe};
}

}  // namespace clsignal::fir
