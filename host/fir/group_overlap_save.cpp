// The strategy for cl/fir/group_overlap_save.cl.
#include <algorithm>
#include <numeric>

#include "fft/group_plan.hpp"
#include "fir/segments.hpp"
#include "fir/strategies.hpp"

namespace clsignal::fir {
namespace {

struct SegmentPlan {
    fft::GroupPlan transform;
    bool across;  // Whether neighbouring work-items take neighbouring channels.
};

// Interleaved channels are transformed side by side, unless several of their segments are too much for one group.
std::optional<SegmentPlan> plan_for(const Problem& problem, std::size_t size, std::size_t points, std::size_t group,
                                    const runtime::DeviceFacts& facts) {
    constexpr std::size_t most_points_in_registers = 32;
    const bool is_interleaved = problem.layout == Layout::interleaved && problem.channels > 1;
    for (const bool across : {is_interleaved, false}) {
        const auto plan = fft::GroupPlan::fit(size, points, problem.scalar_bytes(), facts, across, group);
        // A bank keeps the input's spectrum beside the spectrum that it inverts.
        const std::size_t spectra = std::max<std::size_t>(problem.inputs, problem.filters > 1 ? 2 : 1);
        if (plan && problem.inputs * points <= most_points_in_registers &&
            (plan->points_per_item() <= points || spectra * plan->points_per_item() <= most_points_in_registers)) {
            return SegmentPlan{*plan, across};
        }
    }
    return std::nullopt;
}

double segment_cost(const Problem& problem, const SegmentPlan& plan) {
    const fft::GroupPlan& transform = plan.transform;
    const double arithmetic =
        transform.cost(problem.filters * problem.inputs > 1) * static_cast<double>(problem.filters + problem.inputs);
    const std::size_t frames = transform.size * (problem.out_parts() == 1 ? 2 : 1);
    return arithmetic + uncoalesced_cost(problem, plan.across ? transform.slots : 1) * static_cast<double>(frames);
}

std::vector<dispatch::Candidate> group_overlap_save_candidates(const Problem& problem,
                                                               const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (const Segments& segments : possible_segments(problem, min_fft_size, 1)) {
        for (const std::size_t points : {16U, 8U, 32U}) {
            for (const std::size_t group : {128U, 256U, 64U, 1U}) {
                const auto plan = plan_for(problem, segments.size, points, group, facts);
                if (plan && facts.allows_group(plan->transform.items * plan->transform.slots)) {
                    found.push_back(
                        {{{"fft_size", segments.size}, {"points", points}, {"group", group}},
                         group_call_cost(problem, segments.frames_per_transform, segment_cost(problem, *plan), facts)});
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
    const SegmentPlan plan =
        plan_for(problem, segments.size, parameters.at("points"), parameters.at("group"), facts).value();
    stage.program.define("SEGMENT_SIZE", segments.size).flag("ACROSS", plan.across);
    plan.transform.add_to(stage, {plan.across, plan.across});
    stage.constants["overlap"] = segments.overlap;
    return result;
}

}  // namespace

Strategy group_overlap_save() {
    return {"overlap-save/group", overlap_save_method, KernelFamily::group, group_overlap_save_candidates,
            group_overlap_save_recipe};
}

}  // namespace clsignal::fir
