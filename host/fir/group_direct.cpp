// The strategy for cl/fir/group_direct.cl.
#include <algorithm>
#include <bit>

#include "fir/strategies.hpp"
#include "math/integers.hpp"
#include "stream/partial_sums.hpp"

namespace clsignal::fir {
namespace {

// More local memory per work-group would lower the occupancy.
constexpr std::size_t wanted_local_bytes = 24 << 10;
constexpr std::size_t most_round_steps = 256;
// A round is one running sum, whose rounding error grows with its length.
constexpr std::size_t most_round_taps = 1024;

// Divides `total` into the fewest equal pieces of at most `most` each.
struct Pieces {
    std::size_t count;
    std::size_t length;

    Pieces(std::size_t total, std::size_t most)
        : count(math::ceil_div(total, most)), length(math::ceil_div(total, count)) {}
};

// Local memory is sized at compile time. Rows come in a few sizes, so that many tap counts share one program.
std::size_t row_steps_for(std::size_t steps) {
    std::size_t room = 4;
    while (room < steps) {
        room *= 4;
    }
    return room;
}

struct Rounds {
    Pieces steps;
    std::size_t row_steps;
    std::size_t row_bytes;
    Pieces phases;

    Rounds(const Problem& problem, std::size_t tile, std::size_t slots, std::size_t room)
        : steps(math::ceil_div(problem.taps, problem.decimation), most_round_steps),
          row_steps(row_steps_for(steps.length)),
          row_bytes(((tile + row_steps - 1) | 1U) * slots * problem.out_parts() * problem.scalar_bytes()),
          phases(
              std::min(std::bit_ceil(problem.taps), problem.decimation),
              std::clamp<std::size_t>(std::min(room, wanted_local_bytes) / row_bytes, 1, most_round_taps / row_steps)) {
    }
};

// Estimates the instructions for one tile. A round with few phases reads scattered input, which costs more.
double tile_cost(const Problem& problem, const Rounds& rounds, std::size_t items, std::size_t slots,
                 std::size_t item_outputs) {
    const auto rows = static_cast<double>(rounds.steps.count * rounds.phases.count * rounds.phases.length *
                                          problem.filters * problem.inputs);
    const auto per_step =
        static_cast<double>(item_outputs * problem.in_parts() * problem.tap_parts() + 4 * problem.in_parts());
    const double scattering = rounds.phases.length < std::min<std::size_t>(4, problem.decimation) ? 2 : 1;
    const double staging = 12 * scattering * static_cast<double>(items * item_outputs + rounds.steps.length);
    const double idle_lanes = 64.0 / static_cast<double>(std::min<std::size_t>(items * slots, 64));
    const auto frames = static_cast<double>(items * item_outputs * problem.decimation);
    return idle_lanes * rows * (staging + per_step * static_cast<double>(items * rounds.steps.length)) +
           uncoalesced_cost(problem, math::ceil_div(slots, problem.filters)) * frames;
}

// The time that a tile waits for the samples that it stages.
double tile_latency(const Problem& problem, const Rounds& rounds, std::size_t group, std::size_t slots,
                    std::size_t tile, const runtime::DeviceFacts& facts) {
    const std::size_t round_loads =
        math::ceil_div((tile + rounds.steps.length - 1) * rounds.phases.length * slots, group);
    const std::size_t loads = round_loads * rounds.phases.count * rounds.steps.count * problem.inputs;
    const std::size_t tiles =
        math::ceil_div(problem.usual_frames(), tile * problem.decimation) * problem.output_signals();
    const double per_group = dispatch::memory_latency_cost(facts, loads, group, rounds.phases.length * rounds.row_bytes,
                                                           math::ceil_div(tiles, slots));
    return per_group * static_cast<double>(problem.filters) / static_cast<double>(slots);
}

// `items` counts the work-items of the whole group.
std::vector<dispatch::Candidate> group_direct_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    const std::size_t room = dispatch::resident_local_bytes(facts);
    const std::size_t interleaved = problem.layout == Layout::interleaved ? problem.output_signals() : 1;
    for (const std::size_t slots : dispatch::coalescing_counts(interleaved)) {
        for (const std::size_t group : {128U, 256U, 64U, 16U, 1U}) {
            // The largest group only makes up for the items that its slots take from each tile.
            if (!facts.allows_group(group) || group < slots || (group == 256 && slots == 1)) {
                continue;
            }
            for (const std::size_t item_outputs : {7U, 3U, 1U}) {
                const std::size_t tile = group / slots * item_outputs;
                const Rounds rounds(problem, tile, slots, room);
                if (rounds.row_bytes <= room) {
                    const double cost = std::max(tile_cost(problem, rounds, group / slots, slots, item_outputs),
                                                 tile_latency(problem, rounds, group, slots, tile, facts));
                    found.push_back({{{"items", group}, {"run", item_outputs}, {"slots", slots}},
                                     group_call_cost(problem, tile * problem.decimation, cost, facts)});
                }
            }
        }
    }
    return found;
}

std::vector<std::uint32_t> order_of_use(const Problem& problem, const Rounds& rounds) {
    std::vector<std::uint32_t> order;
    for (std::size_t round = 0; round < rounds.phases.count * rounds.steps.count; ++round) {
        for (std::size_t row = 0; row < rounds.phases.length; ++row) {
            const std::size_t phase = round / rounds.steps.count * rounds.phases.length + row;
            for (std::size_t step = rounds.steps.length; step-- > 0;) {
                const std::size_t tap =
                    (round % rounds.steps.count * rounds.steps.length + step) * problem.decimation + phase;
                const bool real_tap = phase < problem.decimation && tap < problem.taps;
                order.push_back(real_tap ? static_cast<std::uint32_t>(tap) : stream::TapLayout::zero);
            }
        }
    }
    return order;
}

Recipe group_direct_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                           const runtime::DeviceFacts& facts) {
    const std::size_t slots = parameters.at("slots");
    const std::size_t items = parameters.at("items") / slots;
    const std::size_t tile = items * parameters.at("run");
    const Rounds rounds(problem, tile, slots, dispatch::resident_local_bytes(facts));
    const std::size_t round_taps = rounds.phases.length * rounds.steps.length;

    Recipe result{.taps = {.order = order_of_use(problem, rounds)}, .frames_per_job = tile * problem.decimation};
    dispatch::Stage& stage = result.stages.front();
    stage.kernel = "direct";
    stage.program = stream_program("fir/group_direct.cl", problem, facts, 1);
    stage.program.define("ITEMS", items)
        .define("SLOTS", slots)
        .define("RUN", parameters.at("run"))
        .define("TAP_PARTS", problem.tap_parts())
        .define("ROUND_PHASES", rounds.phases.length)
        .define("MOST_STEPS", rounds.row_steps);
    stage.constants = {
        {"rounds", rounds.phases.count * rounds.steps.count},
        {"round_steps", rounds.steps.length},
        {"step_rounds", rounds.steps.count},
        {"fold_rounds", std::max<std::size_t>(1, stream::partial_sum_length(problem.taps) / round_taps)}};
    stage.geometry = {.group_size = items * slots, .pieces_per_job = problem.filters, .pieces_per_group = slots};
    stage.loop_steps = problem.inputs * result.taps.order.size() * (2 + tile / (items * rounds.steps.length));
    stage.local_bytes = rounds.phases.length * rounds.row_bytes;
    return result;
}

}  // namespace

Strategy group_direct() {
    return {"direct/group", direct_method, KernelFamily::group, group_direct_candidates, group_direct_recipe};
}

}  // namespace clsignal::fir
