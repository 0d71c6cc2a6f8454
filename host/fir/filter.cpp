#include "fir/filter.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"

namespace clsignal::fir {
namespace {

// Tiles that suit the native plan and the native plan of a fade's old taps. Empty if there is no native plan.
stream::Tiling common_tiling(const Plans& plans, const Fade* fade) {
    const stream::Tiling own = plans.native ? plans.native->tiling() : stream::Tiling();
    if (fade == nullptr || !fade->old_plans().native) {
        return own;
    }
    const stream::Tiling old = fade->old_plans().native->tiling();
    return {std::min(own.frames, old.frames), std::max(own.overrun, old.overrun)};
}

}  // namespace

stream::Taps unflattened(stream::Taps taps, std::size_t filters) {
    if (taps.filters.size() != 1 || filters == 1) {
        return taps;
    }
    if (taps.longest != filters) {
        refuse("the flat matrix has {} weights, but needs one for each of its {} filters", taps.longest, filters);
    }
    stream::Taps weights{.longest = 1, .is_complex = taps.is_complex};
    for (const std::complex<double>& weight : taps.filters.front()) {
        weights.filters.push_back({weight});
    }
    return weights;
}

Filter::Filter(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps,
               dispatch::Constraints constraints, double zero_point, Kind kind)
    : WithHistory(engine, problem.shape(), {1, problem.decimation, taps.longest},
                  {computed_type(problem.input, problem.in_parts()), problem.input_signals()}),
      problem_(problem),
      constraints_(std::move(constraints)),
      zero_point_(zero_point),
      kind_(kind),
      reader_(engine.facts(), problem.input, zero_point) {
    change_taps(taps, 0);
    // A tuning search would stall a running stream for seconds.
    constraints_.may_search = false;
}

Plans Filter::plans_for(const stream::Taps& taps) const {
    return Plans::choose(engine_, problem_.with(taps), taps, constraints_, zero_point_);
}

void Filter::set_taps(std::span<const AnyConstSpan> filters, const TapChange& change) {
    if (kind_ == Kind::matrix) {
        change_taps(unflattened(stream::read_matrix(filters, problem_.input), problem_.responses()), change.fade);
    } else {
        change_taps(stream::read_taps(filters, problem_.input), change.fade);
    }
}

void Filter::change_taps(const stream::Taps& taps, std::size_t fade_frames) {
    if (taps.is_complex && problem_.out_parts() == 1) {
        refuse("taps has complex values, but the output type, {}, is real", format_of(problem_.output).name);
    }
    if (taps.filters.size() != problem_.responses()) {
        refuse("the number of filters is {}, but this {} has {}", taps.filters.size(),
               kind_ == Kind::matrix ? "matrix" : "bank", problem_.responses());
    }
    const auto fft_size = constraints_.parameters.find("fft_size");
    if (fft_size != constraints_.parameters.end() && fft_size->second < taps.longest) {
        refuse("fft_size is {}, but must be at least the number of taps, {}", fft_size->second, taps.longest);
    }
    require_within("fade", fade_frames, 0, max_fade);
    const Problem next = problem_.with(taps);
    stream::History history = history_.grown(engine_, next.taps - 1);
    std::unique_ptr<Fade> fade;
    if (fade_frames > 0) {
        const stream::Taps present = is_fading() ? fade_->present(taps_) : taps_;
        fade = std::make_unique<Fade>(engine_, problem_, present, plans_for(present), fade_frames);
    }
    const bool keeps_plans =
        !taps_.filters.empty() && next.taps == problem_.taps && next.complex_taps == problem_.complex_taps;
    Plans plans = keeps_plans ? Plans() : plans_for(taps);
    const stream::Tiling tiling = common_tiling(keeps_plans ? plans_ : plans, fade.get());
    if (tiling.frames > 0 && !(keeps_plans && tiling == tiling_)) {
        history = history.with_host_rows(tiling.frames + tiling.overrun);
    }
    if (keeps_plans) {
        plans_.set_taps(taps);
    } else {
        plans_ = std::move(plans);
    }
    tiling_ = tiling;
    history_ = std::move(history);
    problem_ = next;
    taps_ = taps;
    tap_delay_ = taps.group_delay();
    fade_ = std::move(fade);
    clock_.set_taps(std::max(next.taps, fade_ ? fade_->old_length() : 0));
}

std::size_t Filter::crossover() const {
    return is_fading() ? std::min(plans_.paths.crossover, fade_->old_plans().paths.crossover) : plans_.paths.crossover;
}

void Filter::run(const stream::NativeTile& tile) {
    for (std::size_t channel = 0; channel < problem_.channels; ++channel) {
        for (std::size_t row = channel * problem_.inputs; row < (channel + 1) * problem_.inputs; ++row) {
            reader_.read(input_of(tile, row, reader_.format()), input_step_, tile.frames, tile.rows.end_of(row));
        }
        plans_.run(tile, channel);
        if (is_fading()) {
            fade_->run(tile, channel);
        }
    }
    if (fade_ && fade_->is_over()) {
        end_fade();
    }
}

runtime::CompletionPtr Filter::launch(const stream::KernelCall& call, runtime::WaitList after) {
    runtime::CompletionPtr done = plans_.launch(call, after);
    if (is_fading()) {
        done = fade_->launch(call);
        if (fade_->is_over()) {
            end_fade();
        }
    }
    return done;
}

// The old plans are kept until the next change of taps, since freeing memory may take a lock.
void Filter::end_fade() {
    if (fade_) {
        fade_->finish();
    }
    clock_.set_taps(problem_.taps);
}

void Filter::start_at(std::uint64_t position) {
    WithHistory::start_at(position);
    plans_.reset();
    end_fade();
}

}  // namespace clsignal::fir
