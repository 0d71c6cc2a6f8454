#include "fft/group_family.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "fft/radices.hpp"
#include "fft/strategies.hpp"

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
    facts_.max_group_size = parameters.at("group_limit");
}

// A built kernel may allow smaller groups than its device does, hence the lower limits.
std::vector<dispatch::Candidate> GroupFamily::candidates(const Problem& problem, const runtime::DeviceFacts& facts) {
    std::vector<dispatch::Candidate> found;
    const std::size_t highest = std::min<std::size_t>(facts.max_group_size, 512);
    for (const std::size_t group : {128U, 256U, 64U}) {
        for (const std::size_t points : problem.is_double() ? std::array{8U, 16U, 4U} : std::array{16U, 8U, 32U}) {
            for (const std::size_t limit : {highest, std::size_t{256}, std::size_t{64}, std::size_t{1}}) {
                const dispatch::Parameters parameters{
                    {"points", points}, {"group", group}, {"group_limit", std::min(limit, highest)}};
                if (found.empty() || found.back().parameters != parameters) {
                    found.push_back({parameters, dispatch::cost_by_order(found.size())});
                }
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

void GroupFamily::complete(const TransformStep& step, dispatch::Stage& stage) const {
    const std::optional<GroupPlan> plan = plan_for(step.length, !step.takes_rows());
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
