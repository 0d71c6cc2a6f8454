// The multirate operators' trial, and the problems of their self-test.
#include "stream/trial.hpp"

#include <numbers>

#include "dispatch/fixture.hpp"
#include "families/multirate.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"
#include "multirate/interpolator.hpp"
#include "multirate/operators.hpp"

namespace clsignal::multirate {

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem) {
    const auto noise = dispatch::Samples::noise(computed_type(SampleType::f32, problem.tap_parts), problem.taps, 3);
    const auto taps =
        std::make_shared<stream::Taps>(stream::Taps{{noise.values()}, problem.taps, problem.tap_parts == 2});
    // Branch k's frequency is cycles(k) / period, which a double holds exactly.
    const bool is_channelizer = problem.kind == Kind::channelizer;
    const std::size_t period = is_channelizer ? problem.branches : 4096;
    const auto cycles = [=](std::size_t k) {
        return is_channelizer ? k : problem.kind == Kind::resampler ? 0 : (611 * k + 501) % period;
    };
    std::vector<double> frequencies;
    while (problem.kind == Kind::down_converter && frequencies.size() < problem.branches) {
        frequencies.push_back(static_cast<double>(cycles(frequencies.size())) / static_cast<double>(period));
    }
    const math::Roots roots(period);
    const auto definition = [&](const stream::Signal& input, std::size_t branch, std::size_t index) {
        const std::size_t place = problem.advance() + index * problem.down;
        std::complex<double> sum;
        for (std::size_t tap = place % problem.up; tap < problem.taps && tap <= place; tap += problem.up) {
            const std::size_t frame = (place - tap) / problem.up;
            sum += math::product(taps->filters.front()[tap], math::product(input(static_cast<std::ptrdiff_t>(frame)),
                                                                           roots(frame * cycles(branch) % period)));
        }
        return sum;
    };
    const auto make = [=, &engine](const dispatch::Constraints& constraints) -> std::unique_ptr<stream::Operator> {
        if (is_channelizer) {
            return std::make_unique<FilterBank>(engine, problem, *taps, Detect::none, constraints, 127.5);
        }
        return std::make_unique<Polyphase>(engine, problem, *taps, stream::phase_steps_for(frequencies), constraints,
                                           127.5);
    };
    const stream::Clock clock = problem.clock();
    return stream::make_trial(engine, {.input = problem.input,
                                       .output = problem.output(),
                                       .input_streams = problem.channels,
                                       .output_streams = problem.channels * problem.branches,
                                       .layout = problem.layout,
                                       .usual_frames = problem.usual_frames(),
                                       .outputs = [=](std::size_t frames) { return clock.output_frames(frames); },
                                       .answer = definition,
                                       .products = 4 * math::ceil_div(problem.taps, problem.up),
                                       .memory = math::ceil_div(problem.taps + problem.down, problem.up),
                                       .make = make});
}

dispatch::Trial trial_for(runtime::Engine& engine, const Interpolation& problem) {
    const InterpolationKernel& kernel = problem.kernel;
    const Values coefficients = kernel.coefficients().filters.front();
    const stream::FixedPoint step = stream::fixed_point_quotient(1, 1, 1 / problem.step);
    const stream::FractionalClock clock(step, step, 0, kernel.taps);
    const auto definition = [&](const stream::Signal& input, std::size_t /*branch*/, std::size_t index) {
        const stream::FixedPoint in_phases = index * step * InterpolationKernel::phases;
        const std::size_t newest = stream::whole_part(in_phases) / InterpolationKernel::phases;
        const std::size_t phase = stream::whole_part(in_phases) % InterpolationKernel::phases;
        const double offset = 0x1p-64 * static_cast<double>(stream::fraction_part(in_phases));
        std::complex<double> sum;
        for (std::size_t age = 0; age < kernel.taps && age <= newest; ++age) {
            double weight = 0;
            for (std::size_t power = kernel.degree + 1; power-- > 0;) {
                weight = weight * offset + coefficients[kernel.index_of(age, phase, power)].real();
            }
            sum += weight * input(static_cast<std::ptrdiff_t>(newest - age));
        }
        return sum;
    };
    const auto make = [=, &engine](const dispatch::Constraints& constraints) -> std::unique_ptr<stream::Operator> {
        return std::make_unique<Interpolator>(engine, problem, clock, constraints);
    };
    return stream::make_trial(engine, {.input = problem.input,
                                       .output = problem.input,
                                       .input_streams = problem.channels,
                                       .output_streams = problem.channels,
                                       .layout = problem.layout,
                                       .usual_frames = problem.usual_frames,
                                       .outputs = [=](std::size_t frames) { return clock.output_frames(frames); },
                                       .answer = definition,
                                       .products = kernel.taps * (kernel.degree + 2),
                                       .memory = kernel.taps,
                                       .make = make});
}

std::vector<dispatch::Task> resampler_tasks() {
    const Problem problem{
        .kind = Kind::resampler, .input = SampleType::cf32, .taps = 31, .up = 3, .down = 2, .block_size = 1500};
    const Problem many_channels{
        .input = SampleType::f32, .taps = 9, .up = 2, .channels = 17, .block_size = 100, .tap_parts = 2};
    return dispatch::tasks_for<Problem>(strategies(), {problem, many_channels});
}

std::vector<dispatch::Task> interpolator_tasks() {
    const Interpolation one_channel{.input = SampleType::cf32, .step = std::numbers::sqrt3, .usual_frames = 2000};
    const Interpolation many_channels{.step = std::numbers::e, .channels = 18, .usual_frames = 200};
    return dispatch::tasks_for<Interpolation>(interpolation_strategies(), {one_channel, many_channels});
}

std::vector<dispatch::Task> down_converter_tasks() {
    const Problem problem{.kind = Kind::down_converter,
                          .input = SampleType::ci16,
                          .taps = 64,
                          .down = 16,
                          .branches = 2,
                          .block_size = 2000};
    const Problem many_channels{.kind = Kind::down_converter, .taps = 20, .down = 3, .channels = 17, .block_size = 200};
    return dispatch::tasks_for<Problem>(strategies(), {problem, many_channels});
}

std::vector<dispatch::Task> channelizer_tasks() {
    const Problem problem{.kind = Kind::channelizer,
                          .input = SampleType::cu8,
                          .taps = 50,
                          .down = 6,
                          .branches = 12,
                          .channels = 2,
                          .layout = Layout::planar,
                          .block_size = 250};
    return {task_for(strategies(), problem)};
}

}  // namespace clsignal::multirate
