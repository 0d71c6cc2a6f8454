#include "fir/filter.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"

namespace clsignal::fir {

Filter::Filter(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps,
               dispatch::Constraints constraints, double zero_point)
    : WithHistory({1, problem.decimation, taps.longest},
                  {computed_type(problem.input, problem.in_parts()), problem.channels}),
      engine_(engine),
      problem_(problem),
      constraints_(std::move(constraints)),
      zero_point_(zero_point) {
    problem_.filters = taps.filters.size();
    change_taps(taps, 0);
    // A tuning search would stall a running stream for seconds.
    constraints_.may_search = false;
}

Problem Filter::problem_with(const stream::Taps& taps) const {
    Problem next = problem_;
    next.taps = taps.longest;
    next.complex_taps = taps.is_complex || next.in_parts() < next.out_parts();
    return next;
}

std::unique_ptr<Plan> Filter::plan_for(const stream::Taps& taps) const {
    return Plan::choose(engine_, problem_with(taps), taps, constraints_, zero_point_);
}

void Filter::set_taps(std::span<const AnyConstSpan> filters, const TapChange& change) {
    change_taps(stream::read_taps(filters, problem_.input), change.fade);
}

void Filter::change_taps(const stream::Taps& taps, std::size_t fade_frames) {
    if (taps.is_complex && problem_.out_parts() == 1) {
        refuse("taps has complex values, but the output type, {}, is real", format_of(problem_.output).name);
    }
    if (taps.filters.size() != problem_.filters) {
        refuse("the number of filters is {}, but this bank has {}", taps.filters.size(), problem_.filters);
    }
    const auto fft_size = constraints_.parameters.find("fft_size");
    if (fft_size != constraints_.parameters.end() && fft_size->second < taps.longest) {
        refuse("fft_size is {}, but must be at least the number of taps, {}", fft_size->second, taps.longest);
    }
    require_within("fade", fade_frames, 0, max_fade);
    const Problem next = problem_with(taps);
    stream::History history = history_.grown(engine_, next.taps - 1);
    std::unique_ptr<Fade> fade;
    if (fade_frames > 0) {
        const stream::Taps present = fade_ ? fade_->present(taps_) : taps_;
        fade = std::make_unique<Fade>(engine_, problem_, present, plan_for(present), fade_frames);
    }
    if (plan_ && next.taps == problem_.taps && next.complex_taps == problem_.complex_taps) {
        plan_->set_taps(taps);
    } else {
        plan_ = plan_for(taps);
    }
    history_ = std::move(history);
    problem_ = next;
    taps_ = taps;
    tap_delay_ = taps.group_delay();
    fade_ = std::move(fade);
    clock_.set_taps(std::max(next.taps, fade_ ? fade_->old_length() : 0));
}

runtime::CompletionPtr Filter::launch(const stream::KernelCall& call, runtime::WaitList after) {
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

void Filter::start_at(std::uint64_t position) {
    WithHistory::start_at(position);
    plan_->reset();
    end_fade();
}

}  // namespace clsignal::fir
