// A recursive filter's trial, and the problems of its self-test.
#include "stream/trial.hpp"

#include <cmath>
#include <numbers>

#include "families/iir.hpp"
#include "iir/filter.hpp"
#include "iir/timing.hpp"

namespace clsignal::iir {
namespace {

// By the difference equation of each section in turn.
std::vector<double> impulse_response_of(const std::vector<Section>& sections, std::size_t frames) {
    std::vector<double> signal(frames + 2);
    signal.at(2) = 1;
    for (const auto& [b0, b1, b2, a0, a1, a2] : sections) {
        const std::vector<double> x = signal;
        for (std::size_t n = 2; n < signal.size(); ++n) {
            signal[n] = (b0 * x[n] + b1 * x[n - 1] + b2 * x[n - 2] - a1 * signal[n - 1] - a2 * signal[n - 2]) / a0;
        }
    }
    return {signal.begin() + 2, signal.end()};
}

}  // namespace

// All-pass sections keep the signal's level, however many there are.
std::vector<Section> trial_sections(std::size_t count) {
    constexpr double radius = 0.9;
    require_within("the number of sections", count, 1, max_sections);
    std::vector<Section> sections;
    for (std::size_t i = 0; i < count; ++i) {
        const double angle = std::numbers::pi * (static_cast<double>(i) + 0.3) / static_cast<double>(count);
        const double a1 = -2 * radius * std::cos(angle);
        sections.push_back({radius * radius, a1, 1, 1, a1, radius * radius});
    }
    return sections;
}

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem) {
    const std::vector<Section> sections = trial_sections(problem.sections);
    Cascade cascade(sections.size());
    convert_sections(sections, problem.input, cascade);
    const std::vector<double> response = impulse_response_of(sections, history_of(cascade, problem.input));
    const auto convolution = [&](const stream::Signal& input, std::size_t /*branch*/, std::size_t index) {
        std::complex<double> sum;
        for (std::size_t k = 0; k < std::min(response.size(), index + 1); ++k) {
            sum += response[k] * input(static_cast<std::ptrdiff_t>(index - k));
        }
        return sum;
    };
    const auto make = [&engine, problem, sections](const dispatch::Constraints& constraints) {
        return make_constrained(engine, problem, sections, constraints, 127.5);
    };
    return stream::make_trial(engine, {.input = problem.input,
                                       .output = problem.shape().output_type,
                                       .input_streams = problem.channels,
                                       .output_streams = problem.channels,
                                       .layout = problem.layout,
                                       .usual_frames = problem.usual_frames(),
                                       .outputs = [](std::size_t frames) { return frames; },
                                       .answer = convolution,
                                       .products = response.size(),
                                       .make = make});
}

std::vector<dispatch::Task> self_test_tasks() {
    using enum SampleType;
    return dispatch::tasks_for<Problem>(strategies(), {{.input = f32, .sections = 2, .block_size = 1700},
                                                       {.input = ci16, .channels = 17, .block_size = 170}});
}

}  // namespace clsignal::iir
