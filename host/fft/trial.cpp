// A transform's trial, and the problems of its self-test.
//
// A trial runs the kernels of the problem itself, with its strides, padding, shift, window and detector.
// Only the user's own functions are replaced, since their answer is not known.
#include <algorithm>

#include "call/array_front_end.hpp"
#include "dispatch/fixture.hpp"
#include "families/fft.hpp"
#include "fft/definition.hpp"
#include "fft/options.hpp"
#include "fft/strategies.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

using dispatch::Samples;

std::string stand_in(const Problem& problem, std::string_view name, std::string_view result) {
    return fmt::format(
        "{0}2 {1}({0}2 x, uint index, ulong transform, global const {0}* data) {{"
        " (void)index, (void)transform, (void)data; return ({0}2)({2}); }}",
        problem.is_double() ? "double" : "float", name, result);
}

// Row hooks are part of their owner's trial, which runs this transform inside it.
Problem with_known_answer(Problem problem) {
    UserCode& code = problem.code;
    code.load = code.load.empty() ? "" : stand_in(problem, "load", "x");
    code.store = code.store.empty() ? "" : stand_in(problem, "store", "x");
    code.spectrum = problem.is_filter() && !problem.has_response ? stand_in(problem, "spectrum", "x.x, -x.y") : "";
    problem.row_hooks.reset();
    return problem;
}

// The usual batch, or as much of it as fits a trial's memory and the problem's strides.
std::size_t trial_batch(const runtime::Engine& engine, const Problem& problem) {
    const std::size_t most = dispatch::Fixture::most_samples(engine);
    return math::least_where(1, problem.usual_batch(), [&](std::size_t batch) {
        const std::size_t next = batch + 1;
        const std::size_t points = math::saturating_product(next, points_of(problem.shape));
        return std::max({points, problem.from.extent(next), problem.to.extent(next)}) > most ||
               problem.from.overlap_in(next) || problem.to.overlap_in(next);
    });
}

// Without the bins that are their own mirror images, any half spectrum belongs to a real signal.
void clear_unpaired_bins(Samples& bins, const Problem& problem, std::size_t batch) {
    const std::size_t bytes = format_of(bins.type).bytes();
    const std::size_t length = problem.shape.back();
    const std::size_t stored = batch * points_of(problem.from.stored_shape());
    for (std::size_t row = 0; row < stored; row += length / 2 + 1) {
        for (const std::size_t bin : {std::size_t{0}, length % 2 == 0 ? length / 2 : 0}) {
            std::fill_n(&bins.bytes[problem.from.offset_of(row + bin) * bytes], bytes, std::byte{});
        }
    }
}

std::vector<double> random_window(const Problem& problem) {
    const Samples noise =
        Samples::noise(SampleType::f32, problem.windowed ? points_of(problem.from.stored_shape()) : 0, 3);
    std::vector<double> window(noise.size());
    for (std::size_t i = 0; i < window.size(); ++i) {
        window[i] = noise[i].real();
    }
    return window;
}

Values delay_response(const Problem& problem) {
    const Shape bins = bins_shape(problem.shape, problem.is_real());
    const Shape delays = trial_delays(problem);
    Values response(points_of(bins), 1);
    std::size_t stride = 1;
    for (std::size_t axis = bins.size(); axis-- > 0; stride *= bins[axis]) {
        const math::Roots roots(problem.shape[axis]);
        for (std::size_t k = 0; k < response.size(); ++k) {
            response[k] = math::product(response[k], roots(k / stride % bins[axis] * delays[axis]));
        }
    }
    return response;
}

dispatch::Answer answer_for(const Problem& problem, std::size_t batch, const Definition& definition) {
    dispatch::Answer answer{.type = problem.output,
                            .size = batch * points_of(problem.to.stored_shape()),
                            .at = std::cref(definition),
                            .products = problem.is_filter() ? 1 : points_of(problem.shape),
                            .extent = problem.to.extent(batch),
                            .is_decibels = problem.detect == Detect::power_db};
    const Shape stored = problem.to.stored_shape();
    if (problem.to != IoLayout::packed(stored, stored)) {
        answer.offset_of = [layout = problem.to](std::size_t element) { return layout.offset_of(element); };
    }
    return answer;
}

}  // namespace

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& problem) {
    if (problem.io_hooks) {
        return problem.io_hooks->trial(engine, problem);
    }
    const std::size_t batch = trial_batch(engine, problem);
    const Direction direction = problem.kind == TransformKind::to_real ? Direction::inverse : Direction::forward;
    Setup setup{.forward = with_known_answer(problem),
                .forward_scale = problem.is_filter() ? 1 / static_cast<double>(points_of(problem.shape)) : 1,
                .zero_point = 127.5,
                .window = random_window(problem)};
    setup.inverse = setup.forward;
    Samples input = Samples::noise(problem.input, problem.from.extent(batch), 2);
    if (problem.kind == TransformKind::to_real) {
        clear_unpaired_bins(input, problem, batch);
    }
    const Definition definition(problem, input, setup.window);
    const auto fixture = std::make_shared<dispatch::Fixture>(engine, input, answer_for(problem, batch, definition));

    return [=, &engine](const dispatch::Candidate& candidate) mutable {
        setup.constraints = only(candidate);
        const auto transform = std::make_shared<Transform>(engine, setup);
        if (problem.has_response) {
            transform->set_response(delay_response(problem));
        }
        const auto call = [=, family = candidate.family] {
            return transform->submit(direction, {fixture->views(family), 0, batch, {}});
        };
        dispatch::TimedCandidate timed_candidate = fixture->enter(call, call, candidate.family);
        timed_candidate.time_host_call = [=, &engine](std::size_t arrays) {
            call::ArrayFrontEnd front_end(engine, transform);
            return dispatch::time_host_call(problem.input, problem.from.extent(arrays), problem.output,
                                            problem.to.extent(arrays),
                                            [&](AnyConstSpan from, AnySpan to) { front_end.run(direction, from, to); });
        };
        return timed_candidate;
    };
}

std::vector<dispatch::Task> self_test_tasks() {
    using Type = SampleType;
    const auto forward = [](Type samples, Type bins, const FftOptions& options) {
        return fft_setup(samples, bins, options).forward;
    };
    const FftOptions fused{.shape = {48},
                           .batch = 3,
                           .bins = {.strides = {2}},
                           .frame = {40},
                           .hop = 25,
                           .window = std::vector<double>(40, 1),
                           .shift = true,
                           .detect = Detect::power_db};
    return dispatch::tasks_for<Problem>(
        strategies(),
        {forward(Type::cf32, Type::cf32, {.shape = {1024}, .batch = 2}),
         forward(Type::cf32, Type::cf32, {.shape = {64}, .batch = 5}),
         forward(Type::cu8, Type::cf32, {.shape = {13, 35}, .batch = 1}),
         forward(Type::cf32, Type::cf32, {.shape = {59}, .batch = 3}),
         forward(Type::cf32, Type::cf32, {.shape = {257}, .batch = 2}), forward(Type::ci16, Type::f32, fused),
         forward(Type::f32, Type::cf32, {.shape = {264}, .batch = 3}),
         fft_setup(Type::f64, Type::cf64, {.shape = {48}, .batch = 5}).inverse.value(),
         with_known_answer(filter_setup(Type::cf32, {512}, 2, std::nullopt).forward)});
}

}  // namespace clsignal::fft
