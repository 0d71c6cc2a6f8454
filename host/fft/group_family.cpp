#include "fft/group_family.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "fft/radices.hpp"
#include "fft/strategies.hpp"
#include "math/integers.hpp"

namespace clsignal::fft {
namespace {

Recipe group_family_recipe(const Problem& problem, const dispatch::Parameters& parameters,
                           const runtime::DeviceFacts& facts) {
    const GroupFamily family(problem, parameters, facts);
    return recipe_for(problem, steps_for(problem, family), family, facts);
}

}  // namespace

GroupFamily::GroupFamily(const Problem& problem, const dispatch::Parameters& parameters, runtime::DeviceFacts facts)
    : problem_(problem),
      facts_(std::move(facts)),
      points_(parameters.at("points")),
      wanted_items_(parameters.at("group")) {
    facts_.max_group_size = std::min(facts_.max_group_size, parameters.at("group_limit"));
}

// Groups of up to 256 come first, since every vendor allows those and several of them share a multiprocessor.
// A built kernel may allow smaller groups than its device does, hence the lower limits.
// Limits beyond the device's own are listed too, since tuning records name them.
std::vector<dispatch::Candidate> GroupFamily::candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<std::size_t> limits{256, 512, 64};
    for (const std::size_t limit : {std::min<std::size_t>(facts.max_group_size, 512), std::size_t{1}}) {
        if (facts.allows_group(limit) && std::ranges::count(limits, limit) == 0) {
            limits.push_back(limit);
        }
    }
    std::vector<dispatch::Candidate> found;
    for (const std::size_t group : {128U, 256U, 64U}) {
        for (const std::size_t points : problem.is_double() ? std::array{8U, 16U, 4U} : std::array{16U, 8U, 32U}) {
            for (const std::size_t limit : limits) {
                found.push_back({{{"points", points}, {"group", group}, {"group_limit", limit}},
                                 dispatch::cost_by_order(found.size())});
            }
        }
    }
    return found;
}

std::optional<GroupPlan> GroupFamily::plan_for(std::size_t length, bool columns) const {
    return GroupPlan::fit(length, points_, problem_.scalar_bytes(), facts_, columns, wanted_items_);
}

std::vector<std::size_t> GroupFamily::split(std::size_t size, std::size_t stride, std::size_t /*planes*/) const {
    if (stride == 1 && plan_for(size, false)) {
        return {size};
    }
    return split_evenly(size, [this](std::size_t length) { return plan_for(length, true).has_value(); });
}

double GroupFamily::convolution_cost(std::size_t size, std::size_t /*planes*/) const {
    const std::optional<GroupPlan> plan = plan_for(size, false);
    return plan ? plan->cost() : 0;
}

bool GroupFamily::postprocesses_real(std::size_t pairs, std::size_t /*planes*/) const {
    const std::optional<GroupPlan> plan =
        math::is_smooth(pairs, largest_prime_radix) ? plan_for(pairs, false) : std::nullopt;
    return plan && plan->with_whole_planes(facts_);
}

void GroupFamily::complete(const TransformStep& step, dispatch::Stage& stage) const {
    std::optional<GroupPlan> plan = plan_for(step.length, !step.takes_rows());
    if (plan && step.takes_rows() && (step.real_in == RealMap::preprocess || step.real_out == RealMap::postprocess)) {
        plan = plan->with_whole_planes(facts_).value_or(*plan);
    }
    if (!plan) {
        fail(ErrorCode::unsupported, "{} has too little local memory for {} points", facts_.device.name, step.length);
    }
    // A single pass has no exchange through local memory, so its store must use the same mapping as its load.
    const ItemMapping mapping{!step.takes_rows(), plan->radices.size() == 1 ? !step.takes_rows() : step.stride > 1};
    plan->add_to(stage, mapping);
    stage.program.flag("LOAD_ACROSS", mapping.load_across)
        .flag("STORE_ACROSS", mapping.store_across)
        .flag("STAGED",
              step.takes_rows() && step.convolution == TransformStep::Convolution::none && plan->has_narrow_rows());
    add_roots(stage, step.length * step.rest);
    dispatch::Table& spectrum = stage.add_table("chirp_spectrum");
    if (step.convolution == TransformStep::Convolution::bluestein) {
        for (const std::complex<double> value : step.chirp.spectrum()) {
            spectrum.add(value);
        }
    }
    stage.program.file = "fft/group_lines.cl";
    stage.kernel = "transform_lines";
    stage.geometry.pieces_per_job = step.planes * step.rest * step.stride;
}

Strategy group_strategy() {
    return {"fft/group", "fft", KernelFamily::group, GroupFamily::candidates, group_family_recipe};
}

}  // namespace clsignal::fft
