#include "fir/harness.hpp"

#include <algorithm>
#include <memory>

#include "api/handles.hpp"
#include "fir/filter.hpp"
#include "support/streams.hpp"

namespace clsignal::test {

Signal direct_sum(const Signal& input, const Signal& taps, std::size_t decimation) {
    return upfirdn(input, taps, 1, decimation);
}

void check_stream(const Context& context, const FirCase& test) {
    const fir::Problem& problem = test.problem;
    INFO(test.strategy, " for ", problem.describe());
    Random random = seeded(problem.taps);
    stream::Taps bank{.longest = problem.taps, .is_complex = problem.complex_taps};
    while (bank.filters.size() < problem.responses()) {
        bank.filters.push_back(
            white_noise(computed_type(problem.input, problem.tap_parts()), problem.taps, random).values);
    }
    const dispatch::Constraints forced{.method = test.method, .strategy = test.strategy, .parameters = test.parameters};
    runtime::Engine& engine = api::engine_of(context);
    AnyStream stream = api::as_stream(engine, std::make_unique<fir::Filter>(engine, problem, bank, forced, 127.5));
    StreamRun run(context, stream, test.frames);
    run.feed(0, test.frames,
             [&](std::size_t frames) { return (frames + problem.decimation - 1) / problem.decimation; });
    run.flush();
    for (std::size_t number = 0; number < run.outputs.size(); ++number) {
        CAPTURE(number);
        const std::size_t channel = number / problem.filters;
        const std::size_t row = problem.diagonal ? channel : number % problem.filters;
        Signal expected;
        for (std::size_t input = 0; input < problem.inputs; ++input) {
            const Signal term = direct_sum(run.inputs[channel + input].values,
                                           bank.filters[row * problem.inputs + input], problem.decimation);
            expected.resize(term.size());
            std::ranges::transform(expected, term, expected.begin(), std::plus());
        }
        CHECK(relative_error(run.outputs[number], expected) <= (format_of(problem.input).is_double() ? 4e-15 : 2e-6));
    }
}

void check_natively(const std::vector<fir::Problem>& problems, std::size_t frames) {
    for_each_instruction_set([&](const Context& context) {
        for (const fir::Problem& problem : problems) {
            check_stream(context, {problem, "direct/native", {{"dots", 0}}, frames});
            check_stream(context, {problem, "overlap-save/native", {}, frames});
            check_stream(context, {problem, "partitioned/native", {{"partition", 32}}, frames});
            if (problem.decimation > 1) {
                check_stream(context, {problem, "direct/native", {{"dots", 1}}, frames});
            }
        }
    });
}

fir::Problem fir_problem(SampleType input, std::size_t taps, bool complex_taps, std::size_t decimation) {
    return {.input = input,
            .output = computed_type(input, complex_taps ? 2 : format_of(input).parts),
            .taps = taps,
            .complex_taps = complex_taps,
            .decimation = decimation,
            .block_size = 3000};
}

}  // namespace clsignal::test
