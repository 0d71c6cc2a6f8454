// The strategy for cl/fir/lanes_direct.cl.
#include <algorithm>

#include "fir/strategies.hpp"
#include "math/integers.hpp"
#include "stream/partial_sums.hpp"

namespace clsignal::fir {
namespace {

// Frames per job. Long jobs amortise their setup, but a short call is still shared among the cores.
std::size_t tile_frames(const Problem& problem, std::size_t strip, const runtime::DeviceFacts& facts) {
    constexpr std::size_t longest = 1024;
    const std::size_t share = problem.usual_frames() * problem.channels / facts.device.compute_units;
    return math::round_up(share >= longest ? longest : strip, strip);
}

std::vector<dispatch::Candidate> lanes_direct_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    if (problem.filters > 1 || problem.inputs > 1 || problem.decimation > 1) {
        return {};
    }
    const std::size_t lanes = dispatch::lane_counts(facts, problem.scalar_bytes()).front();
    // In cycles, at nearly two multiply-adds per cycle. The candidates are too close for the model to separate.
    const double per_vector = 0.53 * static_cast<double>((problem.taps + 4) * problem.tap_parts());
    const std::size_t vectors = 10 / problem.tap_parts();
    const double cost = gathering_call_cost(problem, vectors * lanes / problem.in_parts(),
                                            per_vector * static_cast<double>(vectors), facts);
    std::vector<dispatch::Candidate> found;
    // Vectors of 64 bytes come with 32 registers, which leave room for more taps.
    const std::vector<std::size_t> tap_registers =
        facts.vector_bytes == 64 ? std::vector<std::size_t>{6, 4, 2} : std::vector<std::size_t>{4, 2};
    for (const std::size_t registers : {10U, 8U, 12U}) {
        for (const std::size_t taps_held : tap_registers) {
            const std::size_t sums = registers / problem.tap_parts();
            const std::size_t tile = tile_frames(problem, sums * lanes / problem.in_parts(), facts);
            found.push_back(
                {{{"lanes", lanes}, {"sums", sums}, {"depth", taps_held / problem.tap_parts()}, {"tile", tile}}, cost});
        }
    }
    return found;
}

Recipe lanes_direct_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                           const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t depth = parameters.at("depth");
    const std::size_t tile = parameters.at("tile");
    const std::size_t frames_per_vector = lanes / problem.in_parts();
    const std::size_t strip = parameters.at("sums") * frames_per_vector;
    const std::size_t fold_taps = math::round_up(stream::partial_sum_length(problem.taps), depth * frames_per_vector);
    const std::size_t scratch_scalars = strip * problem.out_parts() + (tile + problem.taps) * problem.in_parts();
    const std::size_t scratch_vectors = math::round_up(math::ceil_div(scratch_scalars, lanes), 8);

    Recipe result{.taps = {.split_length = problem.taps}, .frames_per_job = tile};
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "direct";
    stage.program = stream_program("fir/lanes_direct.cl", problem, facts, lanes);
    stage.program.define("TAP_PARTS", problem.tap_parts())
        .define("SUMS", parameters.at("sums"))
        .define("DEPTH", depth)
        .flag("FOLDED", problem.taps > fold_taps)
        .define("TILE", tile);
    stage.constants = {{"tap_count", problem.taps}, {"fold_taps", fold_taps}, {"scratch_vectors", scratch_vectors}};
    stage.scratch_bytes_per_group = scratch_vectors * lanes * problem.scalar_bytes();
    stage.loop_steps = tile / strip * (problem.taps + depth) + scratch_scalars;
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    for (std::size_t tap = problem.taps; tap-- > 0;) {
        result.taps.order.push_back(static_cast<std::uint32_t>(tap));
    }
    return result;
}

}  // namespace

Strategy lanes_direct() {
    return {"direct/lanes", direct_method, KernelFamily::lanes, lanes_direct_candidates, lanes_direct_recipe};
}

}  // namespace clsignal::fir
