// The strategy for cl/multirate/lanes_transposed.cl.
#include <algorithm>

#include "math/integers.hpp"
#include "multirate/problem.hpp"
#include "stream/oscillators.hpp"

namespace clsignal::multirate {
namespace {

// The number of hops that one output depends on.
std::size_t hops_under_taps(const Problem& problem) { return math::ceil_div(problem.taps, problem.down); }

// Each job starts with the earlier hops, so a job is much longer than those.
std::size_t hops_in_job(const Problem& problem) { return 16 * hops_under_taps(problem); }

// The phasors, one hop, and the pending sums.
std::size_t transposed_scratch_vectors(const Problem& problem, std::size_t lanes, std::size_t block) {
    const std::size_t columns = math::ceil_div(problem.channels, lanes) * problem.branches;
    const std::size_t pending = columns * (math::round_up(hops_under_taps(problem), block) + 1) * problem.out_parts();
    return math::round_up(2 * math::ceil_div(problem.down, lanes) + problem.down * problem.branch_parts() + pending, 8);
}

std::vector<dispatch::Candidate> lanes_transposed_candidates(const Problem& problem,
                                                             const runtime::DeviceFacts& facts) {
    // A hop's products and an output's hops are each one running sum, whose rounding error grows with its length.
    constexpr std::size_t longest_sum = 1024;
    constexpr std::size_t most_scratch_bytes = 16 << 20;
    const std::size_t lanes = dispatch::lane_counts(facts, problem.scalar_bytes()).front();
    const std::size_t longest_hop = std::min(longest_sum, stream::phasor_table_size(problem.branches));
    std::vector<dispatch::Candidate> found;
    // A work-item's loop covers its whole share of a call, which a runtime with a limit on loops would cut short.
    if (problem.kind == Kind::channelizer || problem.up > 1 || !fills_lanes_with_channels(problem.shape(), lanes) ||
        problem.down > longest_hop || hops_under_taps(problem) > longest_sum || facts.max_loop_steps > 0) {
        return found;
    }
    for (const std::size_t sums : {12U, 10U, 8U}) {
        const std::size_t block = sums / problem.out_parts();
        // In cycles for one hop of one column: the mixing, the products, and the update of the pending sums.
        const auto pending =
            static_cast<double>(math::round_up(hops_under_taps(problem), block) * problem.branch_parts());
        const double per_frame = 5 + 0.55 * pending * static_cast<double>(problem.tap_parts);
        const double per_hop = per_frame * static_cast<double>(problem.down) + 1.5 * pending;
        const std::size_t columns = math::ceil_div(problem.channels, lanes) * problem.branches;
        const std::size_t hops =
            math::ceil_div(problem.usual_outputs(), facts.device.compute_units) + hops_under_taps(problem);
        if (transposed_scratch_vectors(problem, lanes, block) * lanes * problem.scalar_bytes() <= most_scratch_bytes) {
            found.push_back({{{"lanes", lanes}, {"block", block}}, per_hop * static_cast<double>(columns * hops)});
        }
    }
    return found;
}

Recipe lanes_transposed_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                               const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t block = parameters.at("block");
    const std::size_t blocks = math::ceil_div(hops_under_taps(problem), block);
    const std::size_t scratch_vectors = transposed_scratch_vectors(problem, lanes, block);

    Recipe result{.stage = stream_stage("multirate/lanes_transposed.cl", "transposed", problem, facts, lanes),
                  .outputs_per_job = hops_in_job(problem)};
    dispatch::Stage& stage = result.stage;
    stage.program.define("BLOCK", block);
    stage.constants = {
        {"blocks", blocks}, {"earlier_hops", hops_under_taps(problem) - 1}, {"scratch_vectors", scratch_vectors}};
    stage.scratch_bytes_per_group = scratch_vectors * lanes * problem.scalar_bytes();
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    for (std::size_t first = 0; first < blocks * block; first += block) {
        for (std::size_t age = problem.down; age-- > 0;) {
            for (std::size_t hop = first; hop < first + block; ++hop) {
                result.taps.add(hop * problem.down + age);
            }
        }
    }
    return result;
}

}  // namespace

Strategy lanes_transposed() {
    return {"transposed/lanes", "polyphase", KernelFamily::lanes, lanes_transposed_candidates, lanes_transposed_recipe};
}

}  // namespace clsignal::multirate
