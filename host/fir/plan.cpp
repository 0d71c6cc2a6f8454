#include "fir/plan.hpp"

#include <algorithm>
#include <utility>

#include "math/integers.hpp"

namespace clsignal::fir {

Plan::Plan(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps, const Recipe& recipe,
           double zero_point)
    : engine_(engine),
      problem_(problem),
      layout_(recipe.taps),
      copies_across_channels_(recipe.copies_across_channels),
      frames_per_job_(recipe.frames_per_job),
      jobs_together_(recipe.jobs_together),
      taps_(uploaded(taps)) {
    if (recipe.partitioning) {
        const bool is_lanes = recipe.partitioning->family == KernelFamily::lanes;
        partitions_ = (is_lanes ? make_lanes_partitions : make_group_partitions)(engine, problem, recipe, zero_point);
        return;
    }
    // The intermediate buffers hold enough jobs to keep a large device busy.
    constexpr std::size_t intermediate_budget_bytes = 128 << 20;
    const std::size_t usual_jobs = math::ceil_div(problem.usual_frames(), frames_per_job_) * problem.channels;
    if (recipe.intermediate_bytes > 0) {
        const std::size_t budget =
            std::min<std::size_t>(intermediate_budget_bytes, engine.facts().device.max_allocation_bytes);
        batch_ = std::clamp<std::size_t>(
            budget / (recipe.intermediate_bytes * std::max(problem.filters, problem.inputs)), 1, usual_jobs);
        intermediate_ = {
            engine.allocate(batch_ * recipe.intermediate_bytes * problem.inputs, "the segments' spectra"),
            engine.allocate(batch_ * recipe.intermediate_bytes * problem.filters, "the filtered segments")};
    }
    const dispatch::Arguments fixed{{"zero_point", zero_point},
                                    {layout_.parameter(), taps_},
                                    {"spectra", intermediate_[0]},
                                    {"filtered", intermediate_[1]}};
    for (const dispatch::Stage& stage : recipe.stages) {
        stages_.emplace_back(engine, stage, fixed).reserve(usual_jobs);
    }
}

runtime::MemoryPtr Plan::uploaded(const stream::Taps& taps) const {
    if (copies_across_channels_ == 0) {
        return upload_taps(engine_, taps, layout_, problem_.tap_type());
    }
    const std::size_t bytes = table_bytes(taps, layout_, problem_.tap_type()) * copies_across_channels_;
    engine_.require_allocatable(bytes, "the table of taps");
    const dispatch::Table table = table_of_taps(taps, layout_, problem_.tap_type());
    const std::size_t scalar_bytes = problem_.scalar_bytes();
    const std::size_t channel_bytes = table.bytes().size() / problem_.channels;
    std::vector<std::byte> transposed;
    transposed.reserve(bytes);
    for (std::size_t offset = 0; offset < channel_bytes; offset += scalar_bytes) {
        for (std::size_t i = 0; i < problem_.channels * copies_across_channels_; ++i) {
            const auto value =
                table.bytes().subspan(i / copies_across_channels_ * channel_bytes + offset, scalar_bytes);
            transposed.insert(transposed.end(), value.begin(), value.end());
        }
    }
    return engine_.allocate(transposed.size(), "the table of taps", transposed.data());
}

std::vector<KernelChoice> Plan::inner_choices() const {
    return partitions_ ? partitions_->choices() : std::vector<KernelChoice>();
}

void Plan::set_taps(const stream::Taps& taps) {
    taps_ = uploaded(taps);
    for (dispatch::ReadyStage& stage : stages_) {
        stage.fix({{layout_.parameter(), taps_}});
    }
}

runtime::CompletionPtr Plan::launch(const stream::KernelCall& call, runtime::WaitList after) {
    if (partitions_) {
        return partitions_->launch(call, taps_.get(), after);
    }
    const std::size_t span = call.outputs == 0 ? 0 : (call.outputs - 1) * problem_.decimation + 1;
    const std::size_t jobs = math::ceil_div(span, frames_per_job_) * problem_.channels;
    if (batch_ == 0) {
        return stages_.front().launch(call.arguments(), jobs, after);
    }
    runtime::CompletionPtr done;
    for (std::size_t first = 0; first == 0 || first < jobs; first += batch_) {
        const std::size_t count = std::min(batch_, jobs - first);
        const dispatch::Arguments arguments = call.arguments({{"first_job", first}, {"jobs", count}});
        for (dispatch::ReadyStage& stage : stages_) {
            done = stage.launch(arguments, math::round_up(count, jobs_together_), std::exchange(after, {}));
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
