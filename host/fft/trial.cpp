// A transform's trial, and the problems of its self-test.
//
// A trial runs the bare problem: packed at both ends, with nothing fused. What is fused changes little about which
// parameters are best, and the user's own functions have no known answer.
#include <algorithm>

#include "dispatch/rig.hpp"
#include "fft/options.hpp"
#include "fft/strategies.hpp"
#include "math/roots.hpp"

namespace clsignal::fft {
namespace {

using dispatch::Samples;

Problem bare(const Problem& problem, std::size_t batch) {
    const Shape bins = bins_shape(problem.shape, problem.is_real());
    const Shape& from = problem.course == Course::to_real ? bins : problem.shape;
    const Shape& to = problem.course == Course::from_real ? bins : problem.shape;
    const bool real_output = problem.course == Course::to_real || problem.course == Course::real_filter;
    Problem result{.course = problem.course,
                   .shape = problem.shape,
                   .input = problem.input,
                   .output = computed_type(problem.input, real_output ? 1 : 2),
                   .from = End::packed(from, from),
                   .to = End::packed(to, to),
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
            Values& turns = turns_.emplace_back(length);
            for (std::size_t k = 0; k < length; ++k) {
                turns[k] = problem.course == Course::to_real ? std::conj(roots(k)) : roots(k);
            }
        }
    }

    std::complex<double> operator()(std::size_t index) const {
        const std::complex<double> sum =
            along(0, index / problem_.to.distance * problem_.from.distance, index % problem_.to.distance);
        return problem_.course == Course::to_real ? 2 * sum.real() : sum;
    }

private:
    [[nodiscard]] std::complex<double> along(std::size_t axis, std::size_t start, std::size_t element) const {
        const Axis& from = problem_.from.axes[axis];
        const Axis& to = problem_.to.axes[axis];
        const Values& turns = turns_[axis];
        const std::size_t step = element / to.stride % to.size;
        std::complex<double> sum;
        for (std::size_t i = 0, turn = 0; i < from.size;
             ++i, turn += turn + step < turns.size() ? step : step - turns.size()) {
            const std::size_t at = start + i * from.stride;
            sum += math::product(axis + 1 == turns_.size() ? input_[at] : along(axis + 1, at, element), turns[turn]);
        }
        return sum;
    }

    const Problem& problem_;
    const Samples& input_;
    std::vector<Values> turns_;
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

struct Entrant {
    Workspace workspace{};
    std::optional<Plan> plan{};
    runtime::MemoryPtr response{};
};

}  // namespace

dispatch::Trial trial_for(runtime::Engine& engine, const Problem& full) {
    const std::size_t points = points_of(full.shape);
    const std::size_t batch =
        std::clamp<std::size_t>(dispatch::Rig::most_samples(engine) / points, 1, full.usual_batch());
    const Problem problem = bare(full, std::min(full.batch, batch));
    Samples input = Samples::noise(problem.input, problem.from.extent(batch), 2);
    if (problem.course == Course::to_real) {
        clear_unpaired_bins(input, problem.shape.back());
    }
    dispatch::Answer answer{problem.output, problem.to.extent(batch),
                            [&](std::size_t index) { return filtered(problem, input, index); }, 1};
    if (!problem.is_filter()) {
        answer.at = DirectSum(problem, input);
        answer.products = points;
    }
    const auto rig = std::make_shared<dispatch::Rig>(engine, input, answer);

    return [=, &engine](const dispatch::Offer& offer) {
        const auto entrant = std::make_shared<Entrant>();
        Plan& plan = entrant->plan.emplace(engine, entrant->workspace, problem, only(offer));
        entrant->response = problem.has_response ? delay_response(engine, problem, plan.lanes()) : nullptr;
        const auto call = [=, &plan] {
            return plan.enqueue({.input = {rig->input()},
                                 .output = {rig->output()},
                                 .batch = batch,
                                 .inverse = problem.course == Course::to_real,
                                 .scale = problem.is_filter() ? 1 / static_cast<double>(points) : 1,
                                 .zero_point = 127.5,
                                 .response = entrant->response.get()},
                                {});
        };
        return rig->enter(call, call);
    };
}

std::vector<dispatch::Task> sample_tasks() {
    using enum SampleType;
    const auto sample = [](Course course, SampleType input, const Shape& shape, std::size_t batch) {
        return bare({.course = course, .shape = shape, .input = input}, batch);
    };
    return dispatch::tasks_for<Problem>(
        strategies(), {sample(Course::complex, cf32, {1024}, 2), sample(Course::complex, cu8, {13, 35}, 1),
                       sample(Course::complex, cf32, {59}, 3), sample(Course::complex, cf32, {257}, 2),
                       sample(Course::from_real, f32, {264}, 3), sample(Course::to_real, cf64, {48}, 5),
                       sample(Course::complex_filter, cf32, {512}, 2)});
}

}  // namespace clsignal::fft
