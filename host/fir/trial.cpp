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
    for (unsigned seed = 3; noise_taps->filters.size() < problem.filters; ++seed) {
        const SampleType type = problem.complex_taps ? SampleType::cf32 : SampleType::f32;
        noise_taps->filters.push_back(dispatch::Samples::noise(type, problem.taps, seed).values());
    }
    const auto direct_sum = [=](const stream::Signal& input, std::size_t filter, std::size_t index) {
        std::complex<double> sum;
        auto position = static_cast<std::ptrdiff_t>(index * problem.decimation);
        for (const std::complex<double>& tap : noise_taps->filters[filter]) {
            sum += math::product(tap, input(position--));
        }
        return sum;
    };
    return stream::make_trial(
        engine, {.input = problem.input,
                 .output = problem.output,
                 .input_streams = problem.channels,
                 .output_streams = problem.channels * problem.filters,
                 .layout = problem.layout,
                 .usual_frames = problem.usual_frames(),
                 .outputs = [=](std::size_t frames) { return math::ceil_div(frames, problem.decimation); },
                 .answer = direct_sum,
                 .products = problem.taps,
                 .memory = problem.taps,
                 .make =
                     [&engine, problem, noise_taps](const dispatch::Constraints& constraints) {
                         return std::make_unique<Filter>(engine, problem, *noise_taps, constraints, 127.5);
                     }});
}

std::vector<dispatch::Task> self_test_tasks() {
    using enum SampleType;
    return dispatch::tasks_for<Problem>(
        strategies(),
        {{.input = cf32, .output = cf32, .taps = 45, .complex_taps = true, .block_size = 1500},
         {.input = i16, .output = f32, .taps = 21, .channels = 2, .decimation = 3, .block_size = 500},
         {.input = f64, .output = f64, .taps = 30, .filters = 2, .layout = Layout::planar, .block_size = 500}});
}

}  // namespace clsignal::fir
