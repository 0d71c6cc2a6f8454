#include "spectrum/backlog.hpp"

#include <cstring>

namespace clsignal::spectrum {

Backlog::Backlog(runtime::Engine& engine, SampleType input, const Framing& framing, std::size_t capacity)
    : engine_(engine),
      type_(input),
      rows_(framing.channels / framing.sample_step()),
      step_(framing.sample_step()),
      history_(stream::History(input, rows_).grown(engine, capacity * step_)) {}

void Backlog::move_to_path(bool is_native) {
    history_.move_to_path(engine_, is_native);
    is_native_ = is_native;
}

call::View Backlog::oldest() const {
    call::View view = history_.oldest();
    if (rows_ > 1 && is_native_) {
        const stream::HostRows& rows = history_.host_rows();
        view.pitch = static_cast<std::size_t>(rows.end_of(1) - rows.end_of(0)) / format_of(type_).bytes();
    } else if (rows_ > 1) {
        view.pitch = history_.held();
    }
    return view;
}

runtime::CompletionPtr Backlog::append(const call::View& input, std::size_t samples) {
    if (rows_ == 1) {
        return history_.append(engine_, input, samples * step_);
    }
    if (!is_native_) {
        return rewrite_rows(0, input, samples);
    }
    const std::size_t bytes = format_of(type_).bytes();
    stream::HostRows& rows = history_.host_rows();
    rows.make_room(samples);
    for (std::size_t row = 0; row < rows_; ++row) {
        std::memcpy(rows.end_of(row), input.address(bytes, row * input.pitch), samples * bytes);
    }
    history_.advance(samples);
    return {};
}

runtime::CompletionPtr Backlog::drop_oldest(std::size_t samples) {
    if (rows_ == 1 || is_native_ || samples == held()) {
        return history_.drop_oldest(engine_, samples * step_);
    }
    return rewrite_rows(samples, {}, 0);
}

runtime::CompletionPtr Backlog::rewrite_rows(std::size_t dropped, const call::View& input, std::size_t added) {
    const std::size_t kept = held() - dropped;
    const call::View next{history_.next(), 0, kept + added};
    runtime::CompletionPtr done;
    if (kept > 0) {
        done = copier_->copy(type_, oldest().advanced(dropped), next, kept);
    }
    if (added > 0) {
        done = copier_->copy(type_, input, next.advanced(kept), added);
    }
    history_.clear();
    history_.advance(kept + added);
    return done;
}

}  // namespace clsignal::spectrum
