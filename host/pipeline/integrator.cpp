#include "pipeline/integrator.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "math/integers.hpp"
#include "stream/trial.hpp"

namespace clsignal::pipeline {

Recipe IntegrationProblem::recipe(std::size_t lanes, const runtime::DeviceFacts& facts) const {
    const runtime::Program program = dispatch::program_for("pipeline/integrate.cl", facts, input, lanes);
    const dispatch::Geometry geometry = dispatch::job_geometry(facts, lanes, 1, 4);
    // A work-item sums about twice the square root of the frames. See Integrator::slices_for().
    const auto loop_steps =
        static_cast<std::size_t>(4 * std::sqrt(static_cast<double>(std::min(count, block_size)))) + 64;
    return {{{.program = program, .kernel = "sum_slices", .geometry = geometry, .loop_steps = loop_steps},
             {.program = program, .kernel = "finish_integrations", .geometry = geometry, .loop_steps = loop_steps}},
            lanes};
}

// Each addition waits for the one before, so a narrow frame takes as long as a vector.
double IntegrationProblem::native_cycles(std::size_t lanes) const {
    const std::size_t additions = width() / lanes + width() % lanes;
    return 2 * static_cast<double>(additions) + 4 * static_cast<double>(width()) / static_cast<double>(count);
}

std::string IntegrationProblem::describe() const {
    return fmt::format("the mean of every {} frames of {} {} samples", count, channels, format_of(input).name);
}

dispatch::Trial trial_for(runtime::Engine& engine, const IntegrationProblem& problem) {
    const std::size_t count = problem.count;
    const auto definition = [count](const stream::Signal& input, std::size_t /*branch*/, std::size_t index) {
        std::complex<double> sum;
        for (std::size_t n = index * count; n < (index + 1) * count; ++n) {
            sum += input(static_cast<std::ptrdiff_t>(n));
        }
        return sum / static_cast<double>(count);
    };
    const auto make = [&engine, problem](const dispatch::Constraints& constraints) {
        return std::make_unique<Integrator>(engine, problem, constraints);
    };
    return stream::make_trial(engine, {.input = problem.input,
                                       .output = problem.input,
                                       .input_streams = problem.channels,
                                       .output_streams = problem.channels,
                                       .usual_frames = problem.block_size,
                                       .outputs = [count](std::size_t frames) { return frames / count; },
                                       .answer = definition,
                                       .products = count,
                                       .make = make});
}

std::vector<dispatch::Task> integration_tasks() {
    return {step_task(IntegrationProblem{SampleType::f32, 3, 1000, 70})};
}

Integrator::Integrator(runtime::Engine& engine, const IntegrationProblem& problem,
                       const dispatch::Constraints& constraints)
    : engine_(engine),
      problem_(problem),
      sums_(stream::History(computed_type(problem.input, 1), 1).grown(engine, 2 * problem.width())) {
    const auto on_device = [&](const Recipe& recipe) {
        lanes_ = recipe.lanes;
        const std::size_t row = math::round_up(slices_for(problem.block_size) * problem.width(), lanes_);
        const std::size_t scalars = math::saturating_product(most_outputs(problem.block_size) + 1, row);
        slice_sums_ = engine.allocate(math::saturating_product(scalars, format_of(problem.input).scalar_bytes()),
                                      "the partial sums of integrate");
        stages_.clear();
        for (const dispatch::Stage& stage : recipe.stages) {
            stages_.emplace_back(engine, stage,
                                 dispatch::Arguments{{"slice_sums", slice_sums_}, {"width", problem.width()}});
        }
    };
    paths_ = choose_step_paths(engine, problem, constraints, on_device,
                               [&] { sums_ = sums_.with_host_rows(2 * problem.width()); });
}

StreamShape Integrator::shape() const {
    return step_shape(problem_.input, problem_.channels, problem_.input, problem_.channels, problem_.block_size);
}

// The time of a mean is the centre of its frames.
stream::Timing Integrator::timing() const {
    const auto count = static_cast<double>(problem_.count);
    return {.rate_ratio = 1 / count,
            .delay = (1 - count) / 2,
            .history = problem_.count - 1,
            .longest_tail = problem_.count > 1 ? 1U : 0U};
}

std::size_t Integrator::frames_after(std::size_t frames) const {
    return math::saturating_sum(summed_, frames - std::min(frames, to_skip_));
}

std::size_t Integrator::most_outputs(std::size_t frames) const { return math::ceil_div(frames, problem_.count); }

std::uint64_t Integrator::first_output_at(std::uint64_t position) const {
    return math::ceil_div(position, problem_.count);
}

// The square root balances the lengths of the two passes' sums. The second pass is not vectorised, so it gets less.
std::size_t Integrator::slices_for(std::size_t frames) const {
    const double root = std::sqrt(static_cast<double>(std::min(frames, problem_.count)));
    return std::max<std::size_t>(1, static_cast<std::size_t>(root / 2));
}

template <class T>
void Integrator::integrate_natively(const call::View& input, std::size_t frames, std::size_t count,
                                    const call::View& output) {
    // The sum within one block is not compensated.
    constexpr std::size_t block_frames = 16;
    const native::Loops<T>& loops = native::widest_loops<T>(engine_.facts());
    const std::size_t width = problem_.width();
    const std::size_t sample_bytes = format_of(problem_.input).bytes();
    const auto* from = reinterpret_cast<const T*>(input.address(sample_bytes));
    std::byte* to = output.address(sample_bytes);
    stream::HostRows& row = sums_.host_rows();
    row.make_room(2 * width);
    T* const rounded = reinterpret_cast<T*>(row.end_of(0));
    T* const lost = rounded + width;
    std::copy_n(rounded - 2 * width, 2 * width, rounded);
    for (std::size_t done = 0, summed = summed_; done < frames || summed == count;) {
        if (summed == count) {
            for (std::size_t column = 0; column < width; ++column, to += sizeof(T)) {
                // The error of an infinite sum is NaN, and is ignored.
                const T mean =
                    (rounded[column] + (std::isnan(lost[column]) ? 0 : lost[column])) / static_cast<T>(count);
                std::memcpy(to, &mean, sizeof mean);
            }
            summed = 0;
            continue;
        }
        if (summed == 0) {
            std::fill_n(rounded, 2 * width, T{0});
        }
        const std::size_t rows = std::min({block_frames, frames - done, count - summed});
        loops.accumulate(from + done * width, rows, width, rounded, lost);
        done += rows;
        summed += rows;
    }
}

runtime::CompletionPtr Integrator::integrate(const call::View& input, std::size_t frames, std::size_t count,
                                             const call::View& output, runtime::WaitList after) {
    sums_.move_to_path(engine_, output.is_native);
    runtime::CompletionPtr done;
    if (output.is_native) {
        format_of(problem_.input).is_double() ? integrate_natively<double>(input, frames, count, output)
                                              : integrate_natively<float>(input, frames, count, output);
    } else {
        const std::size_t parts = format_of(problem_.input).parts;
        const std::size_t integrations = math::ceil_div(summed_ + frames, count);
        const std::size_t slices = slices_for(frames);
        const std::size_t vectors = math::ceil_div(slices * problem_.width(), lanes_);
        const dispatch::Arguments arguments{{"input", input.memory},
                                            {"in_offset", input.offset * parts},
                                            {"frames", frames},
                                            {"count", count},
                                            {"summed", summed_},
                                            {"integrations", integrations},
                                            {"outputs", (summed_ + frames) / count},
                                            {"slices", slices},
                                            {"vectors", vectors},
                                            {"sums", sums_.present()},
                                            {"next_sums", sums_.next()},
                                            {"output", output.memory},
                                            {"out_offset", output.offset * parts}};
        stages_[0].launch(arguments, integrations * vectors, after);
        done = stages_[1].launch(arguments, integrations * problem_.width());
    }
    sums_.advance(2 * problem_.width());
    summed_ = (summed_ + frames) % count;
    return done;
}

runtime::CompletionPtr Integrator::submit(const call::View& input, std::size_t frames, const call::View& output,
                                          runtime::WaitList after) {
    const std::size_t skipped = std::min(frames, to_skip_);
    to_skip_ -= skipped;
    return integrate(input.advanced(skipped * problem_.channels), frames - skipped, problem_.count, output, after);
}

runtime::CompletionPtr Integrator::submit_tail(const call::View& output, runtime::WaitList after) {
    return integrate({}, 0, summed_, output, after);
}

void Integrator::start_at(std::uint64_t position) {
    to_skip_ = (problem_.count - position % problem_.count) % problem_.count;
    summed_ = 0;
    sums_.clear();
}

}  // namespace clsignal::pipeline
