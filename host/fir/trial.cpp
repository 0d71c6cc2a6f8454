// A filter's trial, and the problems of its self-test.
#include "stream/trial.hpp"

#include "dispatch/fixture.hpp"
#include "families/fir.hpp"
#include "fir/filter.hpp"
#include "fir/strategies.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::fir {

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem) {
    const auto noise_taps =
        std::make_shared<stream::Taps>(stream::Taps{.longest = problem.taps, .is_complex = problem.complex_taps});
    for (unsigned seed = 3; noise_taps->filters.size() < problem.responses(); ++seed) {
        const SampleType type = problem.complex_taps ? SampleType::cf32 : SampleType::f32;
        noise_taps->filters.push_back(dispatch::Samples::noise(type, problem.taps, seed).values());
    }
    const auto direct_sum = [=](std::span<const stream::Signal> signals, std::size_t output, std::size_t index) {
        const std::size_t channel = output / problem.filters;
        const std::size_t first_response = problem.diagonal ? channel : output % problem.filters * problem.inputs;
        std::complex<double> sum;
        for (std::size_t input = 0; input < problem.inputs; ++input) {
            auto position = static_cast<std::ptrdiff_t>(index * problem.decimation);
            for (const std::complex<double>& tap : noise_taps->filters[first_response + input]) {
                sum += math::product(tap, signals[channel + input](position--));
            }
        }
        return sum;
    };
    return stream::make_trial(
        engine, {.input = problem.input,
                 .output = problem.output,
                 .input_streams = problem.input_signals(),
                 .output_streams = problem.output_signals(),
                 .layout = problem.layout,
                 .usual_frames = problem.usual_frames(),
                 .outputs = [=](std::size_t frames) { return math::ceil_div(frames, problem.decimation); },
                 .products = problem.taps * problem.inputs,
                 .memory = problem.taps,
                 .make =
                     [&engine, problem, noise_taps](const dispatch::Constraints& constraints) {
                         return std::make_unique<Filter>(engine, problem, *noise_taps, constraints, 127.5);
                     },
                 .answer_from_all = direct_sum});
}

std::vector<dispatch::Task> self_test_tasks() {
    using enum SampleType;
    return dispatch::tasks_for<Problem>(
        strategies(),
        {{.input = cf32, .output = cf32, .taps = 45, .complex_taps = true, .block_size = 1500},
         {.input = i16, .output = f32, .taps = 21, .channels = 2, .decimation = 3, .block_size = 500},
         {.input = f64, .output = f64, .taps = 30, .filters = 2, .layout = Layout::planar, .block_size = 500}});
}

std::vector<dispatch::Task> matrix_self_test_tasks() {
    using enum SampleType;
    return dispatch::tasks_for<Problem>(
        strategies(),
        {{.input = ci16, .output = cf32, .complex_taps = true, .filters = 3, .block_size = 200, .inputs = 2},
         {.input = f32, .output = f32, .taps = 11, .channels = 5, .block_size = 100, .diagonal = true}});
}

}  // namespace clsignal::fir
