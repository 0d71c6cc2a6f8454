// The candidates and the recipes of a recursive filter.
#include <algorithm>
#include <bit>
#include <utility>

#include "iir/problem.hpp"
#include "math/integers.hpp"
#include "native/iir_loops.hpp"
#include "native/samples.hpp"

namespace clsignal::iir {
namespace {

using dispatch::Candidate;
using dispatch::Parameters;
using runtime::DeviceFacts;

std::size_t scalar_bytes_of(const Problem& problem) { return format_of(problem.input).scalar_bytes(); }

dispatch::Stage filter_stage(std::string file, const Problem& problem, const DeviceFacts& facts, std::size_t lanes,
                             std::size_t tile_frames) {
    dispatch::Stage stage{dispatch::program_for(std::move(file), facts, problem.input, lanes), "filter_spans"};
    stage.program.define("SECTIONS", problem.sections)
        .define("PLANES", problem.planes())
        .define("WIDTH", problem.width())
        .define("STATE_PITCH", problem.state_pitch())
        .define("TILE", tile_frames);
    return stage;
}

// The kernels between the passes take every size as an argument, so that one program serves all filters.
Recipe with_carries(dispatch::Stage filter, const SpanRules& rules, const Problem& problem, const DeviceFacts& facts,
                    std::size_t lanes) {
    const runtime::Program program =
        dispatch::program_for("iir/carry.cl", facts, computed_type(problem.input, 1), lanes);
    const std::map<std::string, std::size_t> sizes{{"order", 2 * problem.sections},
                                                   {"signals", problem.signals()},
                                                   {"width", problem.width()},
                                                   {"state_pitch", problem.state_pitch()}};
    const std::size_t pieces_per_core = facts.max_loop_steps > 0 ? 1 : 1024;
    const auto stage = [&](const char* kernel, std::size_t pieces_per_span) {
        return dispatch::Stage{
            program, kernel, dispatch::job_geometry(facts, lanes, pieces_per_span, pieces_per_core), {}, sizes};
    };
    return {std::move(filter), stage("carry_states", 2 * problem.sections * problem.signals()),
            stage("spread_faults", problem.signals()), rules};
}

// A job of a `lanes` kernel is `pieces_per_job` pieces, and a span has `pieces_per_span` pieces.
// A job keeps `vectors` vectors of states for each section.
Recipe lanes_recipe(dispatch::Stage stage, std::size_t pieces_per_span, std::size_t pieces_per_job, std::size_t vectors,
                    const Problem& problem, const Parameters& parameters, const DeviceFacts& facts) {
    // One lane filters this many frames in less time than further launches take.
    constexpr std::size_t undivided_frames = 1024;
    const std::size_t lanes = parameters.at("lanes");
    stage.program.define("VECTORS", vectors);
    stage.scratch_bytes_per_group = vectors * problem.sections * native::state_rows * lanes * scalar_bytes_of(problem);
    const std::size_t groups = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group).max_groups;
    stage.geometry = {1, pieces_per_span, pieces_per_job, groups};
    const auto spans_for = [&](std::size_t jobs) {
        return std::max<std::size_t>(1, jobs * pieces_per_job / pieces_per_span);
    };
    // If the driver limits loops, the bound allows for every loop over a frame's sections and lanes.
    const std::size_t steps_per_frame = vectors * (problem.sections + 4 * lanes);
    const SpanRules rules{
        .tile_frames = parameters.at("tile"),
        .undivided_frames = undivided_frames,
        .longest_frames = facts.max_loop_steps > 0 ? facts.max_loop_steps / 2 / steps_per_frame : 1U << 30U,
        .fewest_spans = spans_for(facts.device.compute_units),
        .most_spans = spans_for(groups)};
    return with_carries(std::move(stage), rules, problem, facts, lanes);
}

template <bool AlongTime>
std::vector<Candidate> lanes_candidates(const Problem& problem, const DeviceFacts& facts) {
    std::vector<Candidate> candidates;
    const std::size_t lanes = dispatch::lanes_of(KernelFamily::lanes, facts, scalar_bytes_of(problem));
    if ((problem.width() < lanes) == AlongTime) {
        for (const std::size_t tile : {32U, 16U, 64U}) {
            candidates.push_back({{{"lanes", lanes}, {"tile", tile}}, dispatch::cost_by_order(candidates.size())});
        }
    }
    return candidates;
}

Recipe along_time_recipe(const Problem& problem, const Parameters& parameters, const DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    return lanes_recipe(filter_stage("iir/lanes_spans.cl", problem, facts, lanes, parameters.at("tile")),
                        problem.planes(), lanes, problem.width(), problem, parameters, facts);
}

// Each core gets a band of its own where the frames are wide enough, since bands need no first pass.
Recipe across_signals_recipe(const Problem& problem, const Parameters& parameters, const DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t all_vectors = math::ceil_div(problem.width(), lanes);
    const std::size_t most_vectors =
        std::clamp<std::size_t>(math::ceil_div(all_vectors, facts.device.compute_units), 2, 8);
    const std::size_t vectors = math::ceil_div(all_vectors, math::ceil_div(all_vectors, most_vectors));
    return lanes_recipe(filter_stage("iir/lanes_signals.cl", problem, facts, lanes, parameters.at("tile")),
                        math::ceil_div(all_vectors, vectors), 1, vectors, problem, parameters, facts);
}

// Frames that are narrower than a warp pass through local memory, so that the accesses to global memory are coalesced.
bool is_staged(const Problem& problem, std::size_t items) { return problem.width() < std::min<std::size_t>(32, items); }

std::size_t staging_bytes(const Problem& problem, std::size_t items, std::size_t tile_frames) {
    return is_staged(problem, items) ? items * (tile_frames + 1) * scalar_bytes_of(problem) : 0;
}

std::vector<Candidate> group_candidates(const Problem& problem, const DeviceFacts& facts) {
    std::vector<Candidate> candidates;
    for (const std::size_t wanted : {128U, 64U, 256U, 16U}) {
        const std::size_t items = std::min(wanted, std::bit_floor(facts.max_group_size));
        for (const std::size_t tile : {64 / scalar_bytes_of(problem), 128 / scalar_bytes_of(problem)}) {
            const Parameters parameters{{"group_size", items}, {"tile", tile}};
            if (staging_bytes(problem, items, tile) <= dispatch::usable_local_bytes(facts) &&
                std::ranges::count(candidates, parameters, &Candidate::parameters) == 0) {
                candidates.push_back({parameters, dispatch::cost_by_order(candidates.size())});
            }
        }
    }
    return candidates;
}

Recipe group_recipe(const Problem& problem, const Parameters& parameters, const DeviceFacts& facts) {
    constexpr std::size_t resident_items_per_unit = 1024;
    const std::size_t items = parameters.at("group_size");
    const std::size_t tile = parameters.at("tile");
    const bool staged = is_staged(problem, items);
    const std::size_t busy_items = staged ? items / problem.width() * problem.width() : items;
    dispatch::Stage stage = filter_stage("iir/group_spans.cl", problem, facts, 1, tile);
    stage.program.define("GROUP_SIZE", items).flag("STAGED", staged);
    stage.geometry = {items, problem.signals(), busy_items};
    stage.local_bytes = staging_bytes(problem, items, tile);
    const std::size_t spans = math::ceil_div(facts.device.compute_units * resident_items_per_unit, problem.signals());
    const std::size_t steps_per_frame = 2 * problem.sections + 8;
    const SpanRules rules{
        .tile_frames = tile,
        .undivided_frames = 3 * tile,
        .longest_frames = facts.max_loop_steps > 0 ? facts.max_loop_steps / 2 / steps_per_frame : 1U << 16U,
        .fewest_spans = spans,
        .most_spans = spans};
    return with_carries(std::move(stage), rules, problem, facts, 1);
}

// A vector takes about 5 cycles for each section. Blocks along time also need their states carried, and transposes.
std::vector<Candidate> native_candidates(const Problem& problem, const DeviceFacts& facts) {
    const std::size_t lanes = native::widest_lanes(facts, problem.input);
    const bool along_time = native::lanes_run_along_time(problem.width(), lanes);
    const std::size_t busy_lanes = along_time ? problem.width() : math::round_up(problem.width(), lanes);
    const std::size_t vector_cycles = along_time ? 11 * problem.sections + 10 : 5 * problem.sections + 4;
    const std::size_t lane_cycles = problem.planes() * busy_lanes * vector_cycles;
    return {{{{"lanes", lanes}}, static_cast<double>(lane_cycles) / static_cast<double>(lanes)}};
}

}  // namespace

const std::array<dispatch::Strategy<Problem, Recipe>, 4>& strategies() {
    static constexpr std::array<dispatch::Strategy<Problem, Recipe>, 4> table{
        {{"spans/lanes", "sections", KernelFamily::lanes, lanes_candidates<true>, along_time_recipe},
         {"signals/lanes", "sections", KernelFamily::lanes, lanes_candidates<false>, across_signals_recipe},
         {"spans/group", "sections", KernelFamily::group, group_candidates, group_recipe},
         {"blocks/native", "sections", KernelFamily::native, native_candidates}}};
    return table;
}

std::vector<dispatch::Stage> stages_of(Recipe recipe) {
    return {std::move(recipe.filter), std::move(recipe.carry), std::move(recipe.spread_faults)};
}

}  // namespace clsignal::iir
