#include "fir/filter.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"

namespace clsignal::fir {

Filter::Filter(runtime::Engine& engine, const Problem& problem, const Bank& bank,
               const dispatch::Constraints& constraints, double zero_point)
    : Windowed({1, problem.decimation, bank.longest}),
      engine_(engine),
      problem_(problem),
      constraints_(dispatch::with_settings(constraints, engine.settings())),
      zero_point_(zero_point) {
    dispatch::require_precision(engine.facts(), problem.input);
    problem_.filters = bank.filters.size();
    set_taps(bank);
}

Problem Filter::problem_with(const Bank& bank) const {
    Problem next = problem_;
    next.taps = bank.longest;
    next.complex_taps = bank.is_complex || next.in_parts() < next.out_parts();
    return next;
}

std::unique_ptr<Plan> Filter::plan_for(const Bank& bank) const {
    return Plan::choose(engine_, problem_with(bank), bank, constraints_, zero_point_);
}

void Filter::set_taps(const Bank& bank, std::size_t fade_frames) {
    if (bank.filters.size() != problem_.filters) {
        refuse("the number of filters is {}, but this bank has {}", bank.filters.size(), problem_.filters);
    }
    const auto fft_size = constraints_.parameters.find("fft_size");
    if (fft_size != constraints_.parameters.end() && fft_size->second < bank.longest) {
        refuse("fft_size is {}, but must be at least the number of taps, {}", fft_size->second, bank.longest);
    }
    require_within("fade", fade_frames, 0, max_fade);
    const Problem next = problem_with(bank);
    stream::History history =
        history_.grown(engine_, next.taps - 1, problem_.channels, computed_type(next.input, next.in_parts()));
    std::unique_ptr<Fade> fade;
    if (fade_frames > 0) {
        const Bank present = fade_ ? fade_->present(bank_) : bank_;
        fade = std::make_unique<Fade>(engine_, problem_, present, plan_for(present), fade_frames);
    }
    if (plan_ && next.taps == problem_.taps && next.complex_taps == problem_.complex_taps) {
        plan_->set_taps(bank);
    } else {
        plan_ = plan_for(bank);
    }
    history_ = std::move(history);
    problem_ = next;
    bank_ = bank;
    fade_ = std::move(fade);
    clock_.set_taps(std::max(next.taps, fade_ ? fade_->old_taps() : 0));
}

stream::Shape Filter::shape() const {
    return {.input_bytes = format_of(problem_.input).bytes(),
            .output_bytes = format_of(problem_.output).bytes(),
            .input_streams = problem_.channels,
            .output_streams = problem_.channels * problem_.filters,
            .layout = problem_.layout,
            .block_size = problem_.block_size};
}

runtime::CompletionPtr Filter::launch(const stream::Call& call, runtime::WaitList after) {
    runtime::CompletionPtr done = plan_->launch(call, after);
    if (fade_) {
        done = fade_->launch(call);
        if (fade_->is_over()) {
            end_fade();
        }
    }
    return done;
}

void Filter::end_fade() {
    fade_.reset();
    clock_.set_taps(problem_.taps);
}

void Filter::reset() {
    Windowed::reset();
    plan_->reset();
    end_fade();
}

}  // namespace clsignal::fir
