// The trial of FM demodulation and of gain control, and the problems of their self-test.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/fail.hpp"
#include "pipeline/frame_map.hpp"
#include "stream/trial.hpp"

namespace clsignal::pipeline {
namespace {

double discriminated(const FmDiscriminator& fm, const stream::Signal& input, std::ptrdiff_t n) {
    return n == 0 ? 0 : std::arg(input(n) / input(n - 1)) / (2 * std::numbers::pi * fm.deviation);
}

// The trial's noise stands in for the mean power, so the sign of that input is ignored.
std::complex<double> levelled(const GainControl& control, const stream::Signal& input, const stream::Signal& power,
                              std::ptrdiff_t n) {
    const double weights_so_far = 1 - std::exp(-static_cast<double>(n + 1) / control.time_constant);
    return input(n) * std::min(control.level * std::sqrt(weights_so_far / std::abs(power(n).real())), control.max_gain);
}

}  // namespace

dispatch::Trial trial_for(runtime::Engine& engine, const FrameProblem& problem) {
    if (std::holds_alternative<UserMap>(problem.function)) {
        fail(ErrorCode::unsupported, "the user's own function has no known answer, and so cannot be tried");
    }
    const auto definition = [&](std::span<const stream::Signal> inputs, std::size_t channel, std::size_t frame) {
        const auto n = static_cast<std::ptrdiff_t>(frame);
        if (const auto* fm = std::get_if<FmDiscriminator>(&problem.function)) {
            return std::complex<double>(discriminated(*fm, inputs[channel], n));
        }
        return levelled(std::get<GainControl>(problem.function), inputs[channel], inputs[problem.channels + channel],
                        n);
    };
    const auto make = [&engine, problem](const dispatch::Constraints& constraints) {
        return std::make_unique<FrameMap>(engine, problem, constraints);
    };
    return stream::make_trial(engine, {.input = problem.input,
                                       .output = problem.output(),
                                       .input_streams = problem.frame_size(),
                                       .output_streams = problem.channels,
                                       .usual_frames = problem.block_size,
                                       .outputs = [](std::size_t frames) { return frames; },
                                       .make = make,
                                       .answer_from_all = definition});
}

std::vector<dispatch::Task> frame_map_tasks() {
    const GainControl control{.level = 0.5, .time_constant = 20, .max_gain = 3};
    return {step_task(FrameProblem{.block_size = 1000, .function = FmDiscriminator{0.125}}),
            step_task(FrameProblem{.input_channels = {3, 3}, .channels = 3, .block_size = 500, .function = control})};
}

}  // namespace clsignal::pipeline
