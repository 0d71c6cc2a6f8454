#include "spectrum/welch.hpp"

#include <algorithm>
#include <utility>

#include "families/spectrum.hpp"
#include "math/integers.hpp"

namespace clsignal::spectrum {

Periodogram::Periodogram(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints)
    : engine_(engine),
      problem_(problem),
      averages_(problem.average_length()),
      framer_(engine, problem.input, problem.framing, std::max<std::size_t>(1, problem.averages)) {
    paths_ = choose_paths(
        engine, strategies(problem.product), problem, constraints, [&](const Recipe& recipe) { prepare(recipe); },
        [&](const dispatch::Candidate& /*candidate*/) {
            native_ = NativeAverage::make(engine.facts(), problem_);
            framer_.prepare_native_path();
        });
}

std::vector<KernelChoice> Periodogram::choices() const {
    return analysis_ ? analysis_->choices(paths_.choice) : std::vector{paths_.choice};
}

void Periodogram::prepare(const Recipe& recipe) {
    const std::size_t row_bytes = problem_.output_channels() * recipe.pitch * format_of(problem_.input).scalar_bytes();
    analysis_ = std::make_unique<DeviceAnalysis>(engine_, problem_, recipe);
    framer_.prepare_device_path(analysis_->copier());
    rows_ = engine_.allocate(recipe.chunk * row_bytes, "the frames' powers");
    engine_.clear(*rows_, recipe.chunk * row_bytes);
    pitch_ = recipe.pitch;
    sums_bytes_ = 2 * row_bytes;
    sums_ = engine_.allocate(sums_bytes_, "the sums of powers");
    stage_.emplace(engine_, recipe.average.value(),
                   dispatch::Arguments{{"powers", rows_},
                                       {"frames_per_row", analysis_->frames_per_row()},
                                       {"sums", sums_},
                                       {"out_step", problem_.output_step() * problem_.output_parts()}});
}

// With `averages` 0, only a flush gives output, so there is no output rate and no delay.
stream::Timing Periodogram::timing() const {
    stream::Timing timing = framer_.timing();
    timing.longest_tail = 1;
    if (problem_.averages == 0) {
        timing.rate_ratio = 0;
        timing.delay = 0;
    }
    return timing;
}

std::size_t Periodogram::most_outputs(std::size_t frames) const {
    return problem_.averages == 0 ? 0 : math::ceil_div(framer_.most_frames(frames), averages_);
}

std::uint64_t Periodogram::first_output_at(std::uint64_t position) const {
    const std::uint64_t first = framer_.first_output_at(position);
    return problem_.averages == 0 ? 0 : first;
}

runtime::CompletionPtr Periodogram::average(std::size_t frames, std::size_t averages, const call::View& output,
                                            runtime::WaitList after) {
    return stage_->launch({{"frames", frames},
                           {"summed", summed_},
                           {"averages", averages},
                           {"output", output.memory},
                           {"out_offset", output.offset * problem_.output_parts()},
                           {"out_pitch", problem_.output_pitch(output) * problem_.output_parts()}},
                          std::max<std::size_t>(1, (summed_ + frames) / averages), after);
}

void Periodogram::move_to_path(bool is_native) {
    if (is_native != is_on_host_ && summed_ > 0) {
        std::vector<std::byte> sums(sums_bytes_);
        if (is_native) {
            engine_.wait(engine_.read(*sums_, 0, sums.data(), sums_bytes_));
            native_->clear();
            native_->add_device_sums(sums, pitch_);
        } else {
            native_->write_device_sums(sums.data(), pitch_);
            engine_.write(*sums_, std::move(sums));
        }
    }
    is_on_host_ = is_native;
}

void Periodogram::average_natively(const call::View& first, std::size_t count, call::View& output) {
    for (std::size_t frame = 0, frames = 0; frame < count; frame += frames) {
        if (summed_ == 0) {
            native_->clear();
        }
        frames = std::min(count - frame, averages_ - summed_);
        native_->add_frames(frame_at(first, frame), frames);
        summed_ += frames;
        if (summed_ == averages_) {
            native_->write_mean(std::exchange(summed_, 0), output);
            output.offset += problem_.output_step();
        }
    }
}

runtime::CompletionPtr Periodogram::average_on_device(const call::View& first, std::size_t count, call::View& output) {
    runtime::CompletionPtr done;
    for (std::size_t frame = 0, frames = 0; frame < count; frame += frames) {
        frames = std::min(count - frame, analysis_->most_frames(summed_));
        analysis_->submit(frame_at(first, frame), frames, summed_, {rows_.get()});
        done = average(frames, averages_, output, {});
        output.offset += (summed_ + frames) / averages_ * problem_.output_step();
        summed_ = (summed_ + frames) % averages_;
    }
    return done;
}

runtime::CompletionPtr Periodogram::submit_tail(const call::View& output, runtime::WaitList after) {
    move_to_path(output.is_native);
    if (!output.is_native) {
        return average(0, summed_, output, after);
    }
    native_->write_mean(summed_, output);
    return {};
}

runtime::CompletionPtr Periodogram::submit(const call::View& input, std::size_t frames, const call::View& output,
                                           runtime::WaitList after) {
    move_to_path(output.is_native);
    call::View next = output;
    return framer_.feed(input, frames, after, [&](const call::View& first, std::size_t count) {
        if (!first.is_native) {
            return average_on_device(first, count, next);
        }
        average_natively(first, count, next);
        return runtime::CompletionPtr();
    });
}

void Periodogram::start_at(std::uint64_t position) {
    framer_.start_at(position);
    summed_ = 0;
}

StreamPtr make_welch(runtime::Engine& engine, SampleType input, const WelchOptions& options) {
    return std::make_unique<Periodogram>(engine, welch_problem(input, options), dispatch::Constraints{});
}

StreamPtr make_cross_spectra(runtime::Engine& engine, SampleType input, const CrossSpectraOptions& options) {
    return std::make_unique<Periodogram>(engine, cross_spectra_problem(input, options), dispatch::Constraints{});
}

}  // namespace clsignal::spectrum
