// The strategy for cl/multirate/group_bank_fused.cl.
#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "fft/group_plan.hpp"
#include "fft/radices.hpp"
#include "math/integers.hpp"
#include "multirate/problem.hpp"

namespace clsignal::multirate {
namespace {

// The registers of a work-item that may hold its windows and its new samples.
constexpr std::size_t most_window_bytes = 512;
// The kernel sums a branch without partial sums, and is unrolled over the branch.
constexpr std::size_t deepest_branch = 32;

struct FusedBank {
    fft::GroupPlan transform;
    std::size_t strips;
    std::size_t depth;
    std::size_t window_bytes;
};

// The depth is compiled in. Beyond 12 it is rounded up to a multiple of 4, so that many tap counts share one program.
std::size_t compiled_depth(const Problem& problem) {
    const std::size_t depth = problem.taps_per_phase();
    return math::round_up(depth, depth <= 12 ? 2 : 4);
}

// The kernel's loads would not coalesce on interleaved inputs.
bool suits_fusion(const Problem& problem, const runtime::DeviceFacts& facts) {
    return problem.kind == Kind::channelizer && problem.hops() > 0 && problem.branches > 1 &&
           (problem.channels == 1 || problem.layout == Layout::planar) && facts.max_loop_steps == 0 &&
           compiled_depth(problem) <= deepest_branch && math::is_smooth(problem.branches, fft::largest_prime_radix);
}

std::optional<FusedBank> fused_bank(const Problem& problem, const dispatch::Parameters& parameters,
                                    const runtime::DeviceFacts& facts) {
    const std::optional<fft::GroupPlan> plan = fft::GroupPlan::fit(
        problem.branches, parameters.at("points"), problem.scalar_bytes(), facts, false, parameters.at("items"));
    if (!plan || plan->halves > 1 || !facts.allows_group(plan->items * plan->slots)) {
        return std::nullopt;
    }
    const std::size_t items = plan->items * plan->slots;
    const std::size_t strips = std::bit_floor(std::clamp<std::size_t>(items / problem.branches, 1, plan->slots));
    const std::size_t depth = compiled_depth(problem);
    const std::size_t columns = math::ceil_div(strips * problem.branches, items);
    const std::size_t window = (depth - 1) * problem.hops() + plan->slots / strips;
    const std::size_t window_bytes = columns * window * 2 * problem.scalar_bytes();
    return window_bytes <= most_window_bytes ? std::optional(FusedBank{*plan, strips, depth, window_bytes})
                                             : std::nullopt;
}

// The estimate ranks every fused candidate before those of `bank/group`, which passes through memory twice.
// A small bank takes few points in each work-item, so that several work-items share the store of a frame.
std::vector<dispatch::Candidate> fused_bank_candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    constexpr double relative_cost = 0.6;
    std::vector<dispatch::Candidate> found;
    if (!suits_fusion(problem, facts)) {
        return found;
    }
    for (const std::size_t points : problem.branches <= 32 ? std::array{4U, 8U, 16U} : std::array{8U, 16U, 4U}) {
        for (const std::size_t items : {128U, 256U, 64U}) {
            dispatch::Parameters parameters{{"points", points}, {"items", items}};
            const std::optional<FusedBank> bank = fused_bank(problem, parameters, facts);
            if (!bank) {
                continue;
            }
            // Large windows leave registers for only one group on each compute unit.
            const bool is_large = 2 * bank->window_bytes > most_window_bytes;
            for (const std::size_t groups_per_unit : is_large ? std::array{1U, 2U, 4U} : std::array{4U, 2U, 8U}) {
                parameters["groups_per_unit"] = groups_per_unit;
                found.push_back({parameters, relative_cost * dispatch::cost_by_order(found.size())});
            }
        }
    }
    return found;
}

// Fewer groups take longer strips, and so load fewer samples twice.
Recipe fused_bank_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                         const runtime::DeviceFacts& facts) {
    const FusedBank bank = fused_bank(problem, parameters, facts).value();
    const bool is_planar = problem.layout == Layout::planar;
    Recipe result{.stage = stream_stage("multirate/group_bank_fused.cl", "channelize", problem, facts, 1),
                  .outputs_per_job = bank.transform.slots,
                  .family = KernelFamily::group,
                  .includes_transform = true};
    dispatch::Stage& stage = result.stage;
    bank.transform.add_to(stage, {is_planar, is_planar});
    stage.program.define("BANK", problem.branches)
        .define("DEPTH", bank.depth)
        .define("HOPS", problem.hops())
        .define("STRIPS", bank.strips)
        .define("DETECT", static_cast<std::size_t>(Detect::none));
    stage.geometry.pieces_per_job = problem.channels;
    stage.geometry.pieces_per_group = 1;
    stage.geometry.max_groups =
        math::round_up(facts.device.compute_units * parameters.at("groups_per_unit"), problem.channels);
    for (std::size_t tap = bank.depth * problem.branches; tap-- > 0;) {
        result.taps.add(tap);
    }
    return result;
}

}  // namespace

Strategy group_bank_fused() {
    return {"bank-fused/group", "polyphase", KernelFamily::group, fused_bank_candidates, fused_bank_recipe};
}

}  // namespace clsignal::multirate
