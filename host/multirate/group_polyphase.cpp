// The strategy for cl/multirate/group_polyphase.cl.
#include <algorithm>
#include <bit>
#include <optional>

#include "math/integers.hpp"
#include "multirate/problem.hpp"

namespace clsignal::multirate {
namespace {

struct Tiling {
    std::size_t columns;
    std::size_t round_taps;
    std::size_t rounds;
    std::size_t span;
    std::size_t most_span;
    std::size_t local_bytes;
};

std::optional<Tiling> tiling(const Problem& problem, const dispatch::Parameters& parameters,
                             const runtime::DeviceFacts& facts) {
    // More local memory per work-group would lower the occupancy.
    constexpr std::size_t wanted_local_bytes = 24 << 10;
    constexpr std::size_t longest_sum = 512;
    const std::size_t split = parameters.at("split");
    const std::size_t slots = parameters.at("slots");
    const std::size_t item_outputs = parameters.at("run");
    const std::size_t most_columns = parameters.at("items") / slots / split;
    const std::size_t columns = item_outputs > 1 ? most_columns / problem.up * problem.up : most_columns;
    const std::size_t frame_bytes = slots * problem.out_parts() * problem.scalar_bytes();
    const std::size_t period = 32 / slots;  // of the padding
    const std::size_t room =
        std::min(dispatch::usable_local_bytes(facts), wanted_local_bytes) / frame_bytes * period / (period + 1);
    const std::size_t spread =
        columns == 0 ? room : math::ceil_div((columns * item_outputs - 1) * problem.down, problem.up);
    if (spread + split > room) {
        return std::nullopt;
    }
    const std::size_t steps = math::ceil_div(problem.taps_per_phase(), split);
    const std::size_t rounds = math::ceil_div(steps, std::min((room - spread) / split, longest_sum));
    const std::size_t round_taps = math::ceil_div(steps, rounds) * split;
    // Local memory is sized at compile time, and comes in a few sizes so that many tap counts share one program.
    const std::size_t most_span = std::min(room, spread + std::bit_ceil(std::max(round_taps, spread / 8)));
    const std::size_t local_bytes = std::max(most_span + most_span / period, columns * split) * frame_bytes;
    return Tiling{columns, round_taps, rounds, spread + round_taps, most_span, local_bytes};
}

// Estimates the instructions for one tile. A work-group of few items leaves most of a warp idle.
// A staged sample costs more if the rest of its memory transaction is wasted.
double tile_cost(const Problem& problem, const Tiling& tiles, const dispatch::Parameters& parameters) {
    const std::size_t split = parameters.at("split");
    const std::size_t slots = parameters.at("slots");
    const std::size_t item_outputs = parameters.at("run");
    const std::size_t items = math::round_up(tiles.columns * split, 32 / slots);
    const std::size_t sample_bytes = format_of(problem.input).bytes();
    const std::size_t interleaved = problem.layout == Layout::interleaved ? problem.channels : 1;
    const double waste =
        dispatch::wasted_transactions(interleaved, math::ceil_div(slots, problem.branches), sample_bytes);
    const double per_sample =
        (problem.kind == Kind::down_converter ? 45 : 15) + 4 * (waste - 1) * static_cast<double>(sample_bytes);
    const double staging = static_cast<double>(math::round_up(tiles.span, items)) * per_sample;
    const std::size_t products = tiles.round_taps / split * items * (3 + item_outputs * (2 + 2 * problem.out_parts()));
    const std::size_t joining = item_outputs * (items * 20 + (split - 1) * items * 2);
    const double rounds = static_cast<double>(tiles.rounds) * (staging + static_cast<double>(products));
    return (rounds + static_cast<double>(joining)) * (items * slots < 64 ? 2 : 1);
}

// The time that a tile waits for the samples that it stages.
double tile_latency(const Problem& problem, const Tiling& tiles, const dispatch::Parameters& parameters,
                    const runtime::DeviceFacts& facts) {
    const std::size_t slots = parameters.at("slots");
    const std::size_t items = tiles.columns * parameters.at("split");
    const std::size_t loads = tiles.rounds * math::ceil_div(tiles.span, items);
    const std::size_t jobs = math::ceil_div(problem.usual_outputs(), tiles.columns * parameters.at("run")) *
                             problem.channels * problem.branches;
    return dispatch::memory_latency_cost(facts, loads, items * slots, tiles.local_bytes, math::ceil_div(jobs, slots)) /
           static_cast<double>(slots);
}

std::vector<dispatch::Candidate> group_polyphase_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    const auto offer = [&](const dispatch::Parameters& parameters) {
        const std::optional<Tiling> tiles = tiling(problem, parameters, facts);
        if (tiles && facts.allows_group(tiles->columns * parameters.at("split") * parameters.at("slots"))) {
            const double cost =
                std::max(tile_cost(problem, *tiles, parameters), tile_latency(problem, *tiles, parameters, facts));
            found.push_back({parameters, call_cost(problem, tiles->columns * parameters.at("run"), cost, facts)});
        }
    };
    const std::size_t interleaved = problem.layout == Layout::interleaved ? problem.channels * problem.branches : 1;
    for (const std::size_t slots : dispatch::coalescing_counts(interleaved)) {
        for (const std::size_t items : {256U, 128U, 64U, 1U}) {
            for (const std::size_t split : {1U, 4U, 16U, 64U}) {
                for (const std::size_t item_outputs : {8U, 4U, 2U, 1U}) {
                    if (problem.kind != Kind::channelizer && facts.allows_group(items)) {
                        offer({{"items", items}, {"split", split}, {"run", item_outputs}, {"slots", slots}});
                    }
                }
            }
        }
    }
    return found;
}

Recipe group_polyphase_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                              const runtime::DeviceFacts& facts) {
    const Tiling tiles = tiling(problem, parameters, facts).value();
    const std::size_t split = parameters.at("split");
    const std::size_t slots = parameters.at("slots");
    Recipe result{.stage = stream_stage("multirate/group_polyphase.cl", "polyphase", problem, facts, 1),
                  .outputs_per_job = tiles.columns * parameters.at("run")};
    dispatch::Stage& stage = result.stage;
    stage.program.define("COLUMNS", tiles.columns)
        .define("RUN", parameters.at("run"))
        .define("SPLIT", split)
        .define("SLOTS", slots)
        .define("MOST_SPAN", tiles.most_span);
    stage.constants = {{"rounds", tiles.rounds}, {"round_taps", tiles.round_taps}, {"span", tiles.span}};
    stage.geometry = {.group_size = tiles.columns * split * slots,
                      .pieces_per_job = problem.channels * problem.branches,
                      .pieces_per_group = slots};
    stage.local_bytes = tiles.local_bytes;
    stage.loop_steps = 2 * tiles.rounds * (tiles.round_taps / split + tiles.span / (tiles.columns * split) + 4);
    for (std::size_t age = tiles.rounds * tiles.round_taps; age-- > 0;) {
        for (std::size_t phase = 0; phase < problem.up; ++phase) {
            result.taps.add(phase + age * problem.up);
        }
    }
    return result;
}

}  // namespace

Strategy group_polyphase() {
    return {"polyphase/group", "polyphase", KernelFamily::group, group_polyphase_candidates, group_polyphase_recipe};
}

}  // namespace clsignal::multirate
