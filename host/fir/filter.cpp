#include "fir/filter.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "fir/strategies.hpp"
#include "math/integers.hpp"

namespace clsignal::fir {
namespace {

// Kernels count the history's samples in 32 bits.
constexpr std::size_t max_history_samples = std::size_t{1} << 31;

// Enough jobs between stages to fill a large device.
constexpr std::size_t passed_budget_bytes = 128 << 20;

}  // namespace

Filter::Filter(runtime::Engine& engine, const Problem& problem, const Bank& bank,
               const dispatch::Constraints& constraints, double zero_point)
    : engine_(engine),
      problem_(problem),
      constraints_(dispatch::with_settings(constraints, engine.settings())),
      zero_point_(zero_point) {
    dispatch::require_precision(engine.facts(), problem.input);
    problem_.filters = bank.filters.size();
    set_taps(bank);
}

void Filter::set_taps(const Bank& bank) {
    if (bank.filters.size() != problem_.filters) {
        refuse("the number of filters is {}, but this bank has {}", bank.filters.size(), problem_.filters);
    }
    const auto fft_size = constraints_.parameters.find("fft_size");
    if (fft_size != constraints_.parameters.end() && fft_size->second < bank.longest) {
        refuse("fft_size is {}, but must be at least the number of taps, {}", fft_size->second, bank.longest);
    }
    Problem next = problem_;
    next.taps = bank.longest;
    next.complex_taps = bank.is_complex || next.in_parts() < next.out_parts();
    if (plan_ && next.taps == problem_.taps && next.complex_taps == problem_.complex_taps) {
        plan_->taps = upload_taps(engine_, bank, next, plan_->layout);
        return;
    }
    History history = history_for(next.taps - 1);
    plan_ = make_plan(next, bank);
    history_ = std::move(history);
    problem_ = next;
}

// The present history, in buffers with room for `frames`.
Filter::History Filter::history_for(std::size_t frames) const {
    if (frames <= history_.capacity) {
        return history_;
    }
    if (frames * problem_.channels > max_history_samples) {
        refuse("{} taps in each of {} channels need a history of {} samples, but the limit is {}", frames + 1,
               problem_.channels, frames * problem_.channels, max_history_samples);
    }
    const std::size_t frame_bytes = problem_.channels * problem_.in_parts() * problem_.scalar_bytes();
    History grown{.capacity = frames, .held = history_.held};
    for (runtime::MemoryPtr& buffer : grown.buffers) {
        buffer = engine_.allocate(frames * frame_bytes, "the filter's history");
    }
    if (grown.held > 0) {
        engine_.copy(*history_.buffers[0], 0, *grown.buffers[0], 0, grown.held * frame_bytes);
    }
    return grown;
}

Filter::Plan Filter::make_ready(const Problem& problem, const Bank& bank, const Recipe& recipe) const {
    Plan plan{recipe.taps, recipe.frames_per_job, upload_taps(engine_, bank, problem, recipe.taps)};
    const std::size_t usual_jobs = math::ceil_div(problem.usual_frames(), recipe.frames_per_job) * problem.channels;
    for (const dispatch::Stage& stage : recipe.stages) {
        plan.stages.emplace_back(engine_, stage).reserve(plan.scratch, usual_jobs);
    }
    if (recipe.passed_bytes > 0) {
        const std::size_t budget =
            std::min<std::size_t>(passed_budget_bytes, engine_.facts().device.max_allocation_bytes);
        plan.batch = std::clamp<std::size_t>(budget / (recipe.passed_bytes * problem.filters), 1, usual_jobs);
        plan.passed = {engine_.allocate(plan.batch * recipe.passed_bytes, "the segments' spectra"),
                       engine_.allocate(plan.batch * recipe.passed_bytes * problem.filters, "the filtered segments")};
    }
    return plan;
}

Filter::Plan Filter::make_plan(const Problem& problem, const Bank& bank) const {
    const auto table = strategies();
    std::optional<Plan> plan;
    const auto prepare = [&](const dispatch::Offer& offer) {
        plan = make_ready(problem, bank,
                          table.at(offer.strategy).recipe(problem, offer.candidate.parameters, engine_.facts()));
        // Some runtimes finish compiling, or find that a kernel does not fit, only at its first launch.
        engine_.wait(launch(*plan, {}, {}, {}));
    };
    std::string description = choose(engine_, task_for(table, problem), constraints_, prepare);
    plan->description = std::move(description);
    return std::move(*plan);
}

stream::Shape Filter::shape() const {
    return {.input_bytes = format_of(problem_.input).bytes(),
            .output_bytes = format_of(problem_.output).bytes(),
            .input_streams = problem_.channels,
            .output_streams = problem_.channels * problem_.filters,
            .layout = problem_.layout,
            .block_size = problem_.block_size};
}

std::size_t Filter::output_frames(std::size_t frames) const {
    return frames > until_kept_ ? math::ceil_div(frames - until_kept_, problem_.decimation) : 0;
}

// The arguments follow STREAM_ARGS in cl/fir/stream.cl.
runtime::CompletionPtr Filter::launch(Plan& plan, const Call& call, const History& history,
                                      runtime::WaitList after) const {
    using dispatch::as_long;
    const std::vector<runtime::Argument> arguments{
        call.input.memory,          as_long(call.input.offset),
        as_long(call.input.pitch),  as_long(call.input.memory == nullptr ? 0 : call.frames),
        as_long(call.frames),       dispatch::as_scalar(zero_point_, problem_.input),
        history.buffers[0].get(),   as_long(history.held),
        history.buffers[1].get(),   as_long(call.next_held),
        call.output.memory,         as_long(call.output.offset),
        as_long(call.output.pitch), as_long(until_kept_),
        as_long(call.outputs),      plan.taps.get()};
    const std::size_t span = call.outputs == 0 ? 0 : (call.outputs - 1) * problem_.decimation + 1;
    const std::size_t jobs = math::ceil_div(span, plan.frames_per_job) * problem_.channels;
    if (plan.batch == 0) {
        return plan.stages.front().launch(arguments, jobs, plan.scratch, after);
    }
    runtime::CompletionPtr done;
    for (std::size_t first = 0; first == 0 || first < jobs; first += plan.batch) {
        const std::size_t count = std::min(plan.batch, jobs - first);
        std::vector<runtime::Argument> batched = arguments;
        batched.insert(batched.end(), {as_long(first), as_long(count), plan.passed[0].get(), plan.passed[1].get()});
        for (dispatch::ReadyStage& stage : plan.stages) {
            done = stage.launch(batched, count, plan.scratch, std::exchange(after, {}));
        }
    }
    return done;
}

runtime::CompletionPtr Filter::submit(const stream::Port& input, std::size_t frames, const stream::Port& output,
                                      runtime::WaitList after) {
    const Call call{input, frames, output, output_frames(frames), std::min(history_.capacity, history_.held + frames)};
    runtime::CompletionPtr done = launch(*plan_, call, history_, after);
    std::swap(history_.buffers[0], history_.buffers[1]);
    history_.held = call.next_held;
    until_kept_ = until_kept_ + call.outputs * problem_.decimation - frames;
    started_ = true;
    return done;
}

void Filter::reset() {
    history_.held = 0;
    until_kept_ = 0;
    started_ = false;
}

}  // namespace clsignal::fir
