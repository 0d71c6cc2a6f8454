#include "spectrum/welch.hpp"

#include <algorithm>

#include "common/fail.hpp"
#include "families/spectrum.hpp"
#include "math/integers.hpp"

namespace clsignal::spectrum {

Problem problem_for(SampleType input, const WelchOptions& options) {
    require_within("averages", options.averages, 0, std::size_t{1} << 48);
    const StftOptions frames{.size = options.size,
                             .hop = options.hop,
                             .window = options.window,
                             .fft_size = options.fft_size,
                             .scaling = options.scaling,
                             .rate = options.rate,
                             .shift = options.shift,
                             .block_size = options.block_size,
                             .zero_point = options.zero_point};
    return {input, framing_for(input, frames), options.averages, options.decibels, options.scaling != Scaling::none};
}

Periodogram::Periodogram(runtime::Engine& engine, const Problem& problem, const dispatch::Constraints& constraints)
    : engine_(engine),
      problem_(problem),
      averages_(problem.averages > 0 ? problem.averages : std::size_t{1} << 62),
      framer_(engine, problem.input, problem.framing, std::max<std::size_t>(1, problem.averages)) {
    paths_ = choose_paths(
        engine, strategies(), problem, constraints, [&](const Recipe& recipe) { prepare(engine, recipe); },
        [&](const dispatch::Candidate& /*candidate*/) {
            native_ = NativeAverage::make(engine.facts(), problem);
            framer_.prepare_native_path();
        });
}

std::vector<KernelChoice> Periodogram::choices() const {
    return transform_ ? std::vector{transform_->choices().front(), paths_.choice} : std::vector{paths_.choice};
}

void Periodogram::prepare(runtime::Engine& engine, const Recipe& recipe) {
    const std::size_t row_bytes = recipe.pitch * format_of(problem_.input).scalar_bytes();
    fft::Setup setup = frames_setup(problem_.input, problem_.framing, Detect::power, recipe.chunk, recipe.pitch);
    setup.constraints = {.family = recipe.family, .may_search = false};
    // Summing powers in the FFT kernel needs a launch for each output spectrum, which only pays for long averages.
    const bool long_averages = math::saturating_product(averages_, problem_.framing.fft_size) >= 1 << 18;
    const std::size_t frames_per_row = std::min<std::size_t>(recipe.chunk / 16, 64);
    if (long_averages && engine.facts().suits_lanes() && frames_per_row > 1) {
        setup.forward.row_hooks = {"spectrum/power_sum_hooks.cl", frames_per_row};
    }
    transform_.emplace(engine, setup);
    chunk_ = recipe.chunk * transform_->transforms_per_row();
    powers_ = engine.allocate(recipe.chunk * row_bytes, "the frames' powers");
    engine.clear(*powers_, recipe.chunk * row_bytes);
    pitch_ = recipe.pitch;
    sums_bytes_ = 2 * recipe.slices * row_bytes;
    sums_ = engine.allocate(sums_bytes_, "the sums of powers");
    weights_ = problem_.weights(recipe.pitch).upload(engine, "the bins' weights");
    stage_.emplace(engine, recipe.stage,
                   dispatch::Arguments{{"powers", powers_},
                                       {"frames_per_row", transform_->transforms_per_row()},
                                       {"sums", sums_},
                                       {"weights", weights_}});
}

StreamShape Periodogram::shape() const {
    return {.input_type = problem_.input,
            .output_type = computed_type(problem_.input, 1),
            .bins = problem_.bins(),
            .block_size = problem_.framing.block_size};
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

runtime::CompletionPtr Periodogram::average(std::size_t rows, std::size_t averages, const call::View& output,
                                            runtime::WaitList after) {
    return stage_->launch({{"frames", rows},
                           {"summed", summed_},
                           {"averages", averages},
                           {"output", output.memory},
                           {"out_offset", output.offset}},
                          1, after);
}

void Periodogram::move_to_path(bool is_native) {
    if (is_native != is_on_host_ && summed_ > 0) {
        std::vector<std::byte> slices(sums_bytes_);
        if (is_native) {
            engine_.wait(engine_.read(*sums_, 0, slices.data(), sums_bytes_));
            native_->clear();
            native_->add_slices(slices, pitch_);
        } else {
            native_->write_slice(slices.data(), pitch_);
            engine_.write(*sums_, std::move(slices));
        }
    }
    is_on_host_ = is_native;
}

void Periodogram::average_natively(const call::View& first, std::size_t count, call::View& output) {
    const SampleFormat& format = format_of(problem_.input);
    for (std::size_t row = 0, rows = 0; row < count; row += rows) {
        if (summed_ == 0) {
            native_->clear();
        }
        rows = std::min(count - row, averages_ - summed_);
        native_->add_frames(first.address(format.bytes(), row * problem_.framing.hop), rows);
        summed_ += rows;
        if (summed_ == averages_) {
            native_->write_mean(std::exchange(summed_, 0), output.address(format.scalar_bytes()));
            output.offset += problem_.bins();
        }
    }
}

runtime::CompletionPtr Periodogram::submit_tail(const call::View& output, runtime::WaitList after) {
    move_to_path(output.is_native);
    if (!output.is_native) {
        return average(0, summed_, output, after);
    }
    native_->write_mean(summed_, output.address(format_of(problem_.input).scalar_bytes()));
    return {};
}

runtime::CompletionPtr Periodogram::submit(const call::View& input, std::size_t frames, const call::View& output,
                                           runtime::WaitList after) {
    move_to_path(output.is_native);
    call::View next = output;
    return framer_.feed(input, frames, after, [&](const call::View& first, std::size_t count) {
        runtime::CompletionPtr done;
        if (first.is_native) {
            average_natively(first, count, next);
            return done;
        }
        for (std::size_t row = 0, rows = 0; row < count; row += rows) {
            // A row that sums several frames must not span two spectra.
            rows = std::min({chunk_, count - row, transform_->transforms_per_row() > 1 ? averages_ - summed_ : count});
            transform_->submit_forward(first.advanced(row * problem_.framing.hop), {powers_.get()}, rows);
            done = average(rows, averages_, next, {});
            next.offset += (summed_ + rows) / averages_ * problem_.bins();
            summed_ = (summed_ + rows) % averages_;
        }
        return done;
    });
}

void Periodogram::start_at(std::uint64_t position) {
    framer_.start_at(position);
    summed_ = 0;
}

StreamPtr make_welch(runtime::Engine& engine, SampleType input, const WelchOptions& options) {
    return std::make_unique<Periodogram>(engine, problem_for(input, options), dispatch::Constraints{});
}

}  // namespace clsignal::spectrum
