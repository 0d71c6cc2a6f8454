// The stage of cl/spectrum/group_power_sums.cl.
#include <algorithm>
#include <bit>
#include <utility>

#include "fft/group_plan.hpp"
#include "fft/radices.hpp"
#include "spectrum/stages.hpp"

namespace clsignal::spectrum {
namespace {

bool has_interleaved_channels(const Problem& problem) { return problem.framing.sample_step() > 1; }

std::optional<fft::GroupPlan> transform_for(const Problem& problem, const dispatch::Parameters& parameters,
                                            const runtime::DeviceFacts& facts) {
    const std::size_t points = parameters.at("points");
    const std::optional<fft::GroupPlan> plan =
        fft::GroupPlan::fit(problem.framing.fft_size, points, format_of(problem.input).scalar_bytes(), facts,
                            has_interleaved_channels(problem), parameters.at("group"));
    // The sums need registers too, so a work-item cannot take many more points than were asked for.
    return plan && plan->points_per_item() < 2 * points ? plan->with_whole_planes(facts) : std::nullopt;
}

}  // namespace

bool can_sum_powers(const Problem& problem, const dispatch::Parameters& parameters, const runtime::DeviceFacts& facts) {
    if (facts.max_loop_steps > 0 || !math::is_smooth(problem.framing.fft_size, fft::largest_prime_radix)) {
        return false;
    }
    const std::optional<fft::GroupPlan> plan = transform_for(problem, parameters, facts);
    return plan && facts.allows_group(plan->items * plan->slots);
}

// Longer rows leave less to average, but there must be enough rows to keep every compute unit busy.
void add_power_sums(Recipe& recipe, const Problem& problem, const dispatch::Parameters& parameters,
                    const runtime::DeviceFacts& facts) {
    const Framing& framing = problem.framing;
    const fft::GroupPlan plan = transform_for(problem, parameters, facts).value();
    const bool across = has_interleaved_channels(problem);
    const std::size_t frames_per_transform = format_of(problem.input).parts == 1 ? 2 : 1;
    const std::size_t transforms_per_average =
        math::ceil_div(std::min(problem.average_length(), problem.usual_frames()), frames_per_transform);
    const std::size_t sharing = across ? 1 : std::min(plan.slots, std::bit_floor(transforms_per_average));
    const std::size_t wanted_slots = facts.device.compute_units * parameters.at("groups_per_unit") * plan.slots;
    const std::size_t usual_transforms = problem.usual_frames() * framing.channels / frames_per_transform;
    const std::size_t turns = std::clamp<std::size_t>(
        usual_transforms / wanted_slots, 1, std::min(longest_row, math::ceil_div(transforms_per_average, sharing)));
    recipe.frames_per_row = turns * sharing * frames_per_transform;

    dispatch::Stage stage = segments_stage("spectrum/group_power_sums.cl", "sum_powers", problem, facts, 1);
    plan.add_to(stage, {across, across});
    stage.program.define("PITCH", recipe.pitch)
        .define("SHARING", sharing)
        .flag("ACROSS", across)
        .define("BINS", problem.bins())
        .define("ROTATION", framing.shift ? framing.fft_size / 2 : 0);
    stage.geometry.pieces_per_job = framing.channels * sharing;
    recipe.fused = std::move(stage);
}

}  // namespace clsignal::spectrum
