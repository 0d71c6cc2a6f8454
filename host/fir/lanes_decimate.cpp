// The strategy for cl/fir/lanes_decimate.cl.
#include <algorithm>

#include "fir/strategies.hpp"
#include "math/integers.hpp"
#include "stream/partial_sums.hpp"
#include "stream/unrolling.hpp"

namespace clsignal::fir {
namespace {

std::size_t tap_vectors(const Problem& problem, std::size_t lanes) {
    return math::ceil_div(problem.taps * problem.in_parts(), lanes);
}

// Outputs per job. A job's new input is about one first-level cache, and at least the filter's length.
// A short call gets smaller jobs, so that every core has one.
std::size_t tile_outputs(const Problem& problem, std::size_t strip, const runtime::DeviceFacts& facts) {
    constexpr std::size_t cached_frames = 2048;
    const std::size_t share = problem.usual_frames() * problem.channels / facts.device.compute_units;
    const std::size_t frames = std::min(std::max(cached_frames, problem.taps), share);
    return std::bit_floor(std::max(frames / problem.decimation, strip));
}

std::vector<dispatch::Candidate> lanes_decimate_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    const std::size_t lanes = dispatch::lane_counts(facts, problem.scalar_bytes()).front();
    const std::size_t strip = 8 / problem.tap_parts();
    // In cycles. Each product needs a load of its own, and each output a sum across the lanes.
    const double per_vector = problem.complex_taps ? 1.2 : 0.9;
    const double per_output =
        per_vector * static_cast<double>(tap_vectors(problem, lanes)) + 2.0 * static_cast<double>(problem.tap_parts());
    const double cost =
        gathering_call_cost(problem, strip * problem.decimation,
                            per_output * static_cast<double>(strip * problem.filters * problem.inputs), facts);
    return {{{{"lanes", lanes}, {"strip", strip}, {"tile", tile_outputs(problem, strip, facts)}}, cost}};
}

Recipe lanes_decimate_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                             const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t tile = parameters.at("tile");
    const std::size_t vectors = tap_vectors(problem, lanes);
    const std::size_t window = vectors * lanes / problem.in_parts();
    const std::size_t staged_frames = (tile - 1) * std::min(problem.decimation, window) + window;
    const std::size_t scratch_vectors = math::round_up(math::ceil_div(staged_frames * problem.in_parts(), lanes), 8);

    Recipe result{.taps = {.split_length = vectors * lanes}, .frames_per_job = tile * problem.decimation};
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "decimate";
    stage.program = stream_program("fir/lanes_decimate.cl", problem, facts, lanes);
    stage.program.define("TAP_PARTS", problem.tap_parts())
        .define("STRIP", parameters.at("strip"))
        .define("UNROLLED_VECTORS", stream::unrolled_vectors(vectors))
        .flag("SPARSE", problem.decimation > window);
    stage.constants = {{"tap_vectors", vectors},
                       {"fold_vectors", stream::partial_sum_length(vectors)},
                       {"tile", tile},
                       {"scratch_vectors", scratch_vectors}};
    stage.scratch_bytes_per_group = scratch_vectors * lanes * problem.scalar_bytes();
    stage.loop_steps = problem.inputs * (problem.filters * tile / parameters.at("strip") * vectors + 2 * staged_frames);
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    for (std::size_t tap = window; tap-- > 0;) {
        result.taps.order.insert(result.taps.order.end(), problem.in_parts(),
                                 tap < problem.taps ? static_cast<std::uint32_t>(tap) : stream::TapLayout::zero);
    }
    return result;
}

}  // namespace

Strategy lanes_decimate() {
    return {"direct-dot/lanes", direct_method, KernelFamily::lanes, lanes_decimate_candidates, lanes_decimate_recipe};
}

}  // namespace clsignal::fir
