// The strategy for cl/multirate/lanes_dots.cl.
#include <algorithm>

#include "math/integers.hpp"
#include "multirate/problem.hpp"
#include "stream/partial_sums.hpp"
#include "stream/unrolling.hpp"

namespace clsignal::multirate {
namespace {

// One round of the inner loops is one running sum, whose rounding error grows with its length.
constexpr std::size_t longest_round = 4096;

// The vectors of taps that one round of the inner loops takes.
std::size_t round_vectors(const Problem& problem, std::size_t lanes, std::size_t depth) {
    return depth > 1 ? depth * problem.down / lanes : 1;
}

std::size_t tap_vectors(const Problem& problem, std::size_t lanes, std::size_t depth) {
    return math::round_up(math::ceil_div(problem.taps_per_phase(), lanes), round_vectors(problem, lanes, depth));
}

// Outputs per job. A job takes about `frames` of new input, and at least four lengths of a polyphase branch.
// Jobs are smaller if a core would be idle.
std::size_t tile_outputs(const Problem& problem, std::size_t lanes, std::size_t frames,
                         const runtime::DeviceFacts& facts) {
    const std::size_t share =
        problem.usual_outputs() * problem.channels * problem.branches / facts.device.compute_units;
    const std::size_t wanted = std::max(frames, 4 * problem.taps_per_phase()) * problem.up / problem.down;
    return std::bit_floor(std::max(std::min({wanted, share, 16 * frames}), lanes));
}

std::vector<dispatch::Candidate> lanes_dots_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    const std::size_t lanes = dispatch::lane_counts(facts, problem.scalar_bytes()).front();
    const bool aligned = problem.up == 1 && problem.down % lanes == 0;
    // Many interleaved channels are gathered one sample at a time, and each sample lies in another cache line.
    const double gathering_per_frame = fills_lanes_with_channels(problem.shape(), lanes) ? 10 : 0;
    const double gathering = gathering_per_frame * static_cast<double>(problem.down) / static_cast<double>(problem.up);
    for (const std::size_t depth : {4U, 2U, 1U}) {
        const bool depth_suits = depth == 1 || (aligned && round_vectors(problem, lanes, depth) <= longest_round);
        if (problem.kind == Kind::channelizer || !depth_suits) {
            continue;
        }
        for (const std::size_t frames : {1024U, 2048U, 512U, 4096U}) {
            // In cycles. Loads are the bottleneck unless they are shared, and cost more if they straddle cache lines.
            const double per_vector = aligned ? 0.5 + 0.15 / static_cast<double>(depth) : problem.up == 1 ? 0.8 : 1.2;
            const double per_output = (per_vector * static_cast<double>(tap_vectors(problem, lanes, depth)) + 1.5) *
                                      static_cast<double>(problem.branch_parts() * problem.tap_parts);
            const std::size_t tile = tile_outputs(problem, lanes, frames, facts);
            found.push_back({{{"lanes", lanes}, {"depth", depth}, {"tile", tile}},
                             call_cost(problem, lanes, (gathering + per_output) * static_cast<double>(lanes), facts)});
        }
    }
    return found;
}

Recipe lanes_dots_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                         const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t depth = parameters.at("depth");
    const std::size_t tile = parameters.at("tile");
    const std::size_t vectors = tap_vectors(problem, lanes, depth);
    const std::size_t span =
        math::round_up(math::ceil_div((tile - 1) * problem.down, problem.up) + vectors * lanes, 32);

    Recipe result{.stage = stream_stage("multirate/lanes_dots.cl", "dots", problem, facts, lanes),
                  .outputs_per_job = tile};
    dispatch::Stage& stage = result.stage;
    stage.program.define("DEPTH", depth).define("UNROLLED_VECTORS", stream::unrolled_vectors(vectors));
    stage.constants = {
        {"tap_vectors", vectors},
        {"fold_vectors", math::round_up(stream::partial_sum_length(vectors), round_vectors(problem, lanes, depth))},
        {"tile", tile},
        {"span", span}};
    stage.scratch_bytes_per_group = span * problem.branch_parts() * problem.scalar_bytes();
    stage.loop_steps = tile / lanes * 2 * problem.tap_parts * (2 * vectors + 4) + 2 * span;
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    stage.geometry.pieces_per_job = problem.channels * problem.branches;
    for (std::size_t phase = 0; phase < problem.up; ++phase) {
        for (std::size_t age = vectors * lanes; age-- > 0;) {
            result.taps.add(phase + age * problem.up);
        }
    }
    result.taps.split_length = result.taps.order.size();
    return result;
}

}  // namespace

Strategy lanes_dots() {
    return {"dots/lanes", "polyphase", KernelFamily::lanes, lanes_dots_candidates, lanes_dots_recipe};
}

}  // namespace clsignal::multirate
