// The strategies for a channelizer's polyphase filter bank: cl/multirate/lanes_bank.cl and group_bank.cl.
#include <algorithm>
#include <numeric>

#include "math/integers.hpp"
#include "multirate/problem.hpp"
#include "stream/deinterleaver.hpp"
#include "stream/partial_sums.hpp"

namespace clsignal::multirate {
namespace {

void define_bank(Recipe& recipe, const Problem& problem, std::size_t depth, std::size_t shared,
                 std::size_t strip_frames) {
    recipe.stage.program.define("BANK", problem.branches).define("HOPS", problem.hops()).define("RUN", strip_frames);
    recipe.stage.constants = {{"depth", depth},
                              {"fold_rows", math::round_up(stream::partial_sum_length(depth), shared)}};
}

std::vector<dispatch::Candidate> lanes_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (const std::size_t strip_frames : {8U, 10U, 4U}) {
        for (const std::size_t shared : {4U, 3U, 2U, 1U}) {
            const auto rows = static_cast<double>(math::round_up(problem.taps_per_phase(), shared));
            if (problem.kind == Kind::channelizer && (shared == 1 || problem.hops() > 0)) {
                found.push_back({{{"lanes", dispatch::lanes_of(KernelFamily::lanes, facts, problem.scalar_bytes())},
                                  {"run", strip_frames},
                                  {"shared", shared}},
                                 rows * (1 + 0.6 / static_cast<double>(shared)) * (strip_frames == 8 ? 1 : 1.1)});
            }
        }
    }
    return found;
}

Recipe lanes_recipe(const Problem& problem, const dispatch::Parameters& parameters, const runtime::DeviceFacts& facts) {
    const std::size_t lanes = parameters.at("lanes");
    const std::size_t strip_frames = parameters.at("run");
    const std::size_t depth = math::round_up(problem.taps_per_phase(), parameters.at("shared"));
    const std::size_t window = depth * problem.branches;
    const std::size_t columns = lanes / problem.in_parts();
    const bool is_interleaved = problem.layout == Layout::interleaved && problem.channels > 1;
    const std::size_t block = is_interleaved ? stream::Deinterleaver::block_for(problem.channels) : 1;
    const std::size_t blocks = math::ceil_div(problem.channels, block);
    // A staged tile converts the filter's whole window again, so a tile spans two windows unless a core would be idle.
    // The rows of a block of channels must fit the second-level cache.
    const std::size_t fewest_frames = is_interleaved ? 1024 : 2048;
    const std::size_t wanted = std::clamp<std::size_t>(2 * window, fewest_frames, 1 << 20) / problem.down;
    const std::size_t share = problem.usual_outputs() * blocks / facts.device.compute_units;
    const std::size_t tile = strip_frames * std::bit_floor(std::max<std::size_t>(
                                                1, std::min({wanted, share, std::size_t{256}}) / strip_frames));
    // A span has room for the rest of a row's last vector, and for a conversion in whole vectors.
    const std::size_t span = (tile - 1) * problem.down + window + 2 * lanes;
    const stream::Deinterleaver rows{problem.input, block, is_interleaved ? span : 0};
    const std::size_t rows_start = math::round_up(math::ceil_div(span, columns), 8);
    const std::size_t scratch_vectors =
        rows_start + math::round_up(math::ceil_div(rows.bytes(), lanes * problem.scalar_bytes()), 8);

    Recipe result{.stage = stream_stage("multirate/lanes_bank.cl", "bank", problem, facts, lanes),
                  .outputs_per_job = tile,
                  .family = KernelFamily::lanes};
    define_bank(result, problem, depth, parameters.at("shared"), strip_frames);
    dispatch::Stage& stage = result.stage;
    stage.program.define("SHARED", parameters.at("shared"));
    rows.add_defines(stage.program);
    stage.constants["tile"] = tile;
    stage.constants["rows_start"] = rows_start;
    stage.constants["scratch_vectors"] = scratch_vectors;
    stage.scratch_bytes_per_group = scratch_vectors * lanes * problem.scalar_bytes();
    stage.loop_steps = block * tile * (problem.tap_parts * window / strip_frames + 4 * problem.branches);
    stage.geometry = dispatch::lanes_geometry(facts, stage.scratch_bytes_per_group);
    stage.geometry.pieces_per_job = blocks;
    for (std::size_t first = 0; first < problem.branches; first += columns) {
        for (std::size_t entry = 0; entry < depth * lanes; ++entry) {
            const std::size_t column = first + entry % lanes / problem.in_parts();
            result.taps.add(column < problem.branches ? window - 1 - (entry / lanes * problem.branches + column)
                                                      : window);
        }
    }
    result.taps.split_length = result.taps.order.size();
    return result;
}

std::vector<dispatch::Candidate> group_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    for (const std::size_t items : {128U, 256U, 64U, 1U}) {
        for (const std::size_t strip_frames : {8U, 4U, 16U, 1U}) {
            if (problem.kind == Kind::channelizer && facts.allows_group(items)) {
                found.push_back({{{"items", items}, {"run", strip_frames}}, dispatch::cost_by_order(found.size())});
            }
        }
    }
    return found;
}

Recipe group_recipe(const Problem& problem, const dispatch::Parameters& parameters, const runtime::DeviceFacts& facts) {
    const std::size_t depth = problem.taps_per_phase();
    Recipe result{.stage = stream_stage("multirate/group_bank.cl", "bank", problem, facts, 1),
                  .outputs_per_job = parameters.at("run"),
                  .family = KernelFamily::group};
    define_bank(result, problem, depth, 1, parameters.at("run"));
    const std::size_t interleaved = problem.layout == Layout::interleaved ? problem.channels : 1;
    result.stage.program.define("NEIGHBOURS", std::gcd(interleaved, std::size_t{4}));
    result.stage.geometry = {.group_size = parameters.at("items"),
                             .pieces_per_job = problem.channels * problem.branches,
                             .pieces_per_group = parameters.at("items")};
    result.stage.loop_steps = 2 * depth + problem.taps / parameters.at("items");
    for (std::size_t tap = depth * problem.branches; tap-- > 0;) {
        result.taps.add(tap);
    }
    return result;
}

}  // namespace

Strategy lanes_bank() { return {"bank/lanes", "polyphase", KernelFamily::lanes, lanes_candidates, lanes_recipe}; }
Strategy group_bank() { return {"bank/group", "polyphase", KernelFamily::group, group_candidates, group_recipe}; }

}  // namespace clsignal::multirate
