// A transform's trial, and the problems of its self-test.
//
// A trial runs the bare problem: packed at both ends, with nothing fused. What is fused changes little about which
// parameters are best, and the user's own functions have no known answer.
#include <algorithm>

#include "dispatch/fixture.hpp"
#include "families.hpp"
#include "fft/options.hpp"
#include "fft/strategies.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

using dispatch::Samples;

Problem bare(const Problem& problem, std::size_t batch) {
    const Shape bins = bins_shape(problem.shape, problem.is_real());
    const Shape& from = problem.kind == TransformKind::to_real ? bins : problem.shape;
    const Shape& to = problem.kind == TransformKind::from_real ? bins : problem.shape;
    const bool real_output = problem.kind == TransformKind::to_real || problem.kind == TransformKind::real_filter;
    Problem result{.kind = problem.kind,
                   .shape = problem.shape,
                   .input = problem.input,
                   .output = computed_type(problem.input, real_output ? 1 : 2),
                   .from = IoLayout::packed(from, from),
                   .to = IoLayout::packed(to, to),
                   .batch = batch,
                   .has_response = problem.has_response};
    if (problem.is_filter() && !problem.has_response) {
        result.code.spectrum = fmt::format(
            "{0}2 spectrum({0}2 x, uint bin, ulong transform, global const {0}* data) {{"
            " (void)bin, (void)transform, (void)data; return ({0}2)(x.x, -x.y); }}",
            problem.is_double() ? "double" : "float");
    }
    return result;
}

// The sum that defines one element of a transform.
class DirectSum {
public:
    DirectSum(const Problem& problem, const Samples& input) : problem_(problem), input_(input) {
        for (const std::size_t length : problem.shape) {
            const math::Roots roots(length);
            Values& phasors = phasors_.emplace_back(length);
            for (std::size_t k = 0; k < length; ++k) {
                phasors[k] = problem.kind == TransformKind::to_real ? std::conj(roots(k)) : roots(k);
            }
        }
    }

    std::complex<double> operator()(std::size_t index) const {
        const std::complex<double> sum =
            along(0, index / problem_.to.distance * problem_.from.distance, index % problem_.to.distance);
        return problem_.kind == TransformKind::to_real ? 2 * sum.real() : sum;
    }

private:
    [[nodiscard]] std::complex<double> along(std::size_t axis, std::size_t start, std::size_t element) const {
        const Axis& from = problem_.from.axes[axis];
        const Axis& to = problem_.to.axes[axis];
        const Values& phasors = phasors_[axis];
        const std::size_t step = element / to.stride % to.size;
        std::complex<double> sum;
        for (std::size_t i = 0, phase = 0; i < from.size;
             ++i, phase += phase + step < phasors.size() ? step : step - phasors.size()) {
            const std::size_t at = start + i * from.stride;
            sum +=
                math::product(axis + 1 == phasors_.size() ? input_[at] : along(axis + 1, at, element), phasors[phase]);
        }
        return sum;
    }

    const Problem& problem_;
    const Samples& input_;
    std::vector<Values> phasors_;
};

// Without the bins that are their own mirror images, any half spectrum belongs to a real signal.
void clear_unpaired_bins(Samples& bins, std::size_t length) {
    const std::size_t bytes = format_of(bins.type).bytes();
    for (std::size_t row = 0; row < bins.size(); row += length / 2 + 1) {
        std::fill_n(&bins.bytes[row * bytes], bytes, std::byte{});
        std::fill_n(&bins.bytes[(row + (length % 2 == 0 ? length / 2 : 0)) * bytes], bytes, std::byte{});
    }
}

// The response delays each row by one sample. The spectrum function conjugates, which reverses every axis.
std::complex<double> filtered(const Problem& problem, const Samples& input, std::size_t index) {
    if (problem.has_response) {
        return input[index % problem.shape.back() == 0 ? index + problem.shape.back() - 1 : index - 1];
    }
    std::size_t mirrored = index - index % problem.to.distance;
    for (const Axis& axis : problem.to.axes) {
        mirrored += (axis.size - index / axis.stride % axis.size) % axis.size * axis.stride;
    }
    return std::conj(input[mirrored]);
}

runtime::MemoryPtr delay_response(runtime::Engine& engine, const Problem& problem, std::size_t lanes) {
    const Shape bins = bins_shape(problem.shape, problem.is_real());
    const math::Roots roots(problem.shape.back());
    dispatch::Table table(problem.is_double());
    table.add_runs(points_of(bins), lanes, [&](std::size_t k) { return roots(k % bins.back()); });
    return table.upload(engine, "a trial's response");
}

struct TimedPlan {
    Workspace workspace{};
    std::optional<Plan> plan{};
    runtime::MemoryPtr response{};
};

}  // namespace

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full) {
    const std::size_t points = points_of(full.shape);
    const std::size_t batch =
        std::clamp<std::size_t>(dispatch::Fixture::most_samples(engine) / points, 1, full.usual_batch());
    const Problem problem = bare(full, std::min(full.batch, batch));
    Samples input = Samples::noise(problem.input, problem.from.extent(batch), 2);
    if (problem.kind == TransformKind::to_real) {
        clear_unpaired_bins(input, problem.shape.back());
    }
    dispatch::Answer answer{problem.output, problem.to.extent(batch),
                            [&](std::size_t index) { return filtered(problem, input, index); }, 1};
    if (!problem.is_filter()) {
        answer.at = DirectSum(problem, input);
        answer.products = points;
    }
    const auto fixture = std::make_shared<dispatch::Fixture>(engine, input, answer);

    return [=, &engine](const dispatch::Candidate& candidate) {
        const auto timed = std::make_shared<TimedPlan>();
        Plan& plan = timed->plan.emplace(engine, timed->workspace, problem, only(candidate));
        timed->response = problem.has_response ? delay_response(engine, problem, plan.lanes()) : nullptr;
        const auto call = [=, &plan] {
            return plan.enqueue({.input = {fixture->input()},
                                 .output = {fixture->output()},
                                 .batch = batch,
                                 .inverse = problem.kind == TransformKind::to_real,
                                 .scale = problem.is_filter() ? 1 / static_cast<double>(points) : 1,
                                 .zero_point = 127.5,
                                 .response = timed->response.get()},
                                {});
        };
        return fixture->enter(call, call);
    };
}

std::vector<dispatch::Task> sample_tasks() {
    using enum SampleType;
    const auto sample = [](TransformKind kind, SampleType input, const Shape& shape, std::size_t batch) {
        return bare({.kind = kind, .shape = shape, .input = input}, batch);
    };
    return dispatch::tasks_for<Problem>(
        strategies(),
        {sample(TransformKind::complex, cf32, {1024}, 2), sample(TransformKind::complex, cu8, {13, 35}, 1),
         sample(TransformKind::complex, cf32, {59}, 3), sample(TransformKind::complex, cf32, {257}, 2),
         sample(TransformKind::from_real, f32, {264}, 3), sample(TransformKind::to_real, cf64, {48}, 5),
         sample(TransformKind::complex_filter, cf32, {512}, 2)});
}

}  // namespace clsignal::fft
