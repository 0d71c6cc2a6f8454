// The trial of a transform that rests on the FFT, and the problems of the self-test.
#include <algorithm>

#include "call/array_front_end.hpp"
#include "derived/definition.hpp"
#include "derived/transform.hpp"

namespace clsignal::derived {
namespace {

Tables trial_tables(const Problem& problem) {
    if (problem.is_trigonometric()) {
        return trigonometric_tables(problem);
    }
    return problem.kind == Kind::hilbert ? hilbert_tables(problem) : chirp_z_tables(problem, trial_contour(problem));
}

}  // namespace

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem) {
    // A term of the definition costs about this many multiplications, since it computes its own root of unity.
    constexpr std::size_t products_per_term = 16;
    const std::size_t inputs = problem.size * problem.channels;
    const std::size_t outputs = problem.points * problem.channels;
    const std::size_t batch = std::clamp<std::size_t>(
        dispatch::Fixture::most_samples(engine) / std::max(inputs, outputs), 1, problem.usual_batch());
    const dispatch::Samples input = dispatch::Samples::noise(problem.input, batch * inputs, 2);
    const Definition definition(problem, input);
    const auto fixture =
        std::make_shared<dispatch::Fixture>(engine, input,
                                            dispatch::Answer{.type = problem.output,
                                                             .size = batch * outputs,
                                                             .at = std::cref(definition),
                                                             .products = products_per_term * problem.size,
                                                             .is_decibels = problem.detect == Detect::power_db});

    return [=, &engine](const dispatch::Candidate& candidate) {
        const auto transform = std::make_shared<Transform>(
            engine,
            Setup{.forward = problem, .tables = trial_tables, .zero_point = 127.5, .constraints = only(candidate)});
        const auto call = [=, family = candidate.family] {
            return transform->submit(Direction::forward, {fixture->views(family), 0, batch, {}});
        };
        dispatch::TimedCandidate timed_candidate = fixture->enter(call, call, candidate.family);
        timed_candidate.time_host_call = [=, &engine](std::size_t arrays) {
            call::ArrayFrontEnd front_end(engine, transform);
            return dispatch::time_host_call(
                problem.input, arrays * inputs, problem.output, arrays * outputs,
                [&](AnyConstSpan from, AnySpan to) { front_end.run(Direction::forward, from, to); });
        };
        return timed_candidate;
    };
}

std::vector<dispatch::Task> self_test_tasks(Kind kind) {
    using enum SampleType;
    std::vector<Problem> problems{
        {.kind = Kind::dct, .input = f32, .output = f32, .size = 64, .points = 64, .batch = 3, .type = 2},
        {.kind = Kind::dst, .input = ci8, .output = cf32, .size = 24, .points = 24, .batch = 2, .type = 3},
        {.kind = Kind::chirp_z, .input = cf32, .output = cf32, .size = 300, .points = 100, .batch = 2},
        {.kind = Kind::hilbert,
         .input = i16,
         .output = f32,
         .size = 201,
         .points = 201,
         .batch = 2,
         .detect = Detect::magnitude}};
    std::erase_if(problems, [kind](const Problem& problem) { return problem.kind != kind; });
    return dispatch::tasks_for(strategies(), problems);
}

}  // namespace clsignal::derived
