#include "fir/plan.hpp"

#include <algorithm>
#include <utility>

#include "fir/strategies.hpp"
#include "math/integers.hpp"

namespace clsignal::fir {

std::unique_ptr<Plan> Plan::choose(runtime::Engine& engine, const Problem& problem, const Bank& bank,
                                   const dispatch::Constraints& constraints, double zero_point) {
    std::unique_ptr<Plan> plan;
    std::string description = choose_recipe(engine, strategies(), problem, constraints, [&](const Recipe& recipe) {
        plan = std::make_unique<Plan>(engine, problem, bank, recipe, zero_point);
    });
    plan->description_ = std::move(description);
    return plan;
}

Plan::Plan(runtime::Engine& engine, const Problem& problem, const Bank& bank, const Recipe& recipe, double zero_point)
    : engine_(engine),
      problem_(problem),
      zero_point_(dispatch::as_scalar(zero_point, problem.input)),
      layout_(recipe.taps),
      frames_per_job_(recipe.frames_per_job),
      taps_(upload_taps(engine, bank, problem, recipe.taps)) {
    // Enough jobs between stages to fill a large device.
    constexpr std::size_t passed_budget_bytes = 128 << 20;
    const std::size_t usual_jobs = math::ceil_div(problem.usual_frames(), frames_per_job_) * problem.channels;
    if (recipe.partitioning) {
        partitions_ = std::make_unique<Partitions>(engine, problem, *recipe.partitioning, recipe.stages);
    } else {
        for (const dispatch::Stage& stage : recipe.stages) {
            stages_.emplace_back(engine, stage).reserve(scratch_, usual_jobs);
        }
    }
    if (recipe.passed_bytes > 0) {
        const std::size_t budget =
            std::min<std::size_t>(passed_budget_bytes, engine.facts().device.max_allocation_bytes);
        batch_ = std::clamp<std::size_t>(budget / (recipe.passed_bytes * problem.filters), 1, usual_jobs);
        passed_ = {engine.allocate(batch_ * recipe.passed_bytes, "the segments' spectra"),
                   engine.allocate(batch_ * recipe.passed_bytes * problem.filters, "the filtered segments")};
    }
    // Some runtimes finish compiling, or find that a kernel does not fit, only at its first launch.
    engine.wait(launch({}, {}));
}

runtime::CompletionPtr Plan::launch(const stream::Call& call, runtime::WaitList after) {
    using dispatch::as_long;
    if (partitions_) {
        return partitions_->launch(call, zero_point_, taps_.get(), after);
    }
    const std::size_t span = call.outputs == 0 ? 0 : (call.outputs - 1) * problem_.decimation + 1;
    const std::size_t jobs = math::ceil_div(span, frames_per_job_) * problem_.channels;
    if (batch_ == 0) {
        return stages_.front().launch(call.arguments(zero_point_, {taps_.get()}), jobs, scratch_, after);
    }
    runtime::CompletionPtr done;
    for (std::size_t first = 0; first == 0 || first < jobs; first += batch_) {
        const std::size_t count = std::min(batch_, jobs - first);
        for (dispatch::ReadyStage& stage : stages_) {
            done = stage.launch(call.arguments(zero_point_, {taps_.get(), as_long(first), as_long(count),
                                                             passed_[0].get(), passed_[1].get()}),
                                count, scratch_, std::exchange(after, {}));
        }
    }
    return done;
}

void Plan::reset() {
    if (partitions_) {
        partitions_->reset();
    }
}

}  // namespace clsignal::fir
