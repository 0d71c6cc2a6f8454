// The strategy for cl/fir/lanes_matrix.cl.
#include <algorithm>
#include <bit>

#include "fir/strategies.hpp"
#include "math/integers.hpp"
#include "stream/partial_sums.hpp"

namespace clsignal::fir {
namespace {

// The taps of one input are never split into partial sums.
constexpr std::size_t most_matrix_taps = 256;

// The frames before a tile come in a few lengths, so that many tap counts share one program.
std::size_t lead_vectors(const Problem& problem, std::size_t lanes) {
    return problem.taps == 1 ? 0 : std::bit_ceil(math::ceil_div(problem.taps - 1, lanes));
}

std::vector<dispatch::Candidate> lanes_matrix_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    if (problem.channels > 1 || problem.responses() == 1 || problem.decimation > 1 || problem.taps > most_matrix_taps) {
        return {};
    }
    const std::size_t lanes = dispatch::lane_counts(facts, problem.scalar_bytes()).front();
    // Half of the registers hold sums. Vectors of 64 bytes come with 32 registers.
    const std::size_t registers = facts.vector_bytes == 64 ? 16 : 8;
    const std::size_t blocks = math::ceil_div(problem.filters, registers / 4);
    const std::size_t block = math::ceil_div(problem.filters, blocks);
    const std::size_t sums = std::min<std::size_t>(4, registers / (block * problem.out_parts()));
    // In cycles for each vector of frames: the products, the loads that feed them, and the transposes.
    const auto terms = static_cast<double>(blocks * problem.inputs * problem.taps * problem.in_parts());
    const auto rows = static_cast<double>(problem.inputs * problem.in_parts() + problem.filters * problem.out_parts());
    const double per_vector = terms * std::max(1.2, 0.6 * static_cast<double>(block * problem.tap_parts())) + 5 * rows;
    const double cost =
        call_cost(problem, sums * lanes, per_vector * static_cast<double>(sums), facts.device.compute_units);
    std::vector<dispatch::Candidate> found;
    for (const std::size_t least_vectors : {4U, 16U}) {
        const std::size_t vectors = math::round_up(std::max(least_vectors, 8 * lead_vectors(problem, lanes)), sums);
        if (found.empty() || found.back().parameters.at("tile") != vectors * lanes) {
            found.push_back({{{"lanes", lanes}, {"block", block}, {"sums", sums}, {"tile", vectors * lanes}}, cost});
        }
    }
    return found;
}

Recipe lanes_matrix_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                           const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t vectors = parameters.at("tile") / lanes;
    const std::size_t lead = lead_vectors(problem, lanes);
    const std::size_t scratch_vectors = problem.inputs * problem.in_parts() * ((lead + vectors) | 1U) +
                                        problem.filters * problem.out_parts() * (vectors | 1U);

    Recipe result{.frames_per_job = parameters.at("tile")};
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "matrix";
    stage.program = stream_program("fir/lanes_matrix.cl", problem, facts, lanes);
    stage.program.define("TAP_PARTS", problem.tap_parts())
        .define("BLOCK", parameters.at("block"))
        .define("SUMS", parameters.at("sums"))
        .define("TILE_VECTORS", vectors)
        .define("LEAD_VECTORS", lead)
        .flag("ONE_TAP", problem.taps == 1);
    stage.constants = {{"tap_count", problem.taps},
                       {"fold_inputs", stream::partial_sum_length(problem.inputs * problem.taps) / problem.taps}};
    stage.scratch_bytes_per_group = scratch_vectors * lanes * problem.scalar_bytes();
    stage.loop_steps = vectors * problem.responses() * problem.taps + scratch_vectors * lanes;
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    for (std::size_t tap = problem.taps; tap-- > 0;) {
        result.taps.add(tap);
    }
    return result;
}

}  // namespace

Strategy lanes_matrix() {
    return {"direct-matrix/lanes", direct_method, KernelFamily::lanes, lanes_matrix_candidates, lanes_matrix_recipe};
}

}  // namespace clsignal::fir
