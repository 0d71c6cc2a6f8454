// Convolution and correlation of whole arrays.
#include <algorithm>
#include <numeric>

#include "fft/harness.hpp"
#include "fir/harness.hpp"
#include "support/edges.hpp"

namespace clsignal::test {
namespace {

using enum ConvolutionMode;

void check_convolved(const Signal& actual, const Signal& expected) { CHECK(relative_error(actual, expected) <= 1e-6); }

// The expected values are those of scipy.signal.convolve and correlate.
TEST_CASE("convolution: the three modes, with either array the longer") {
    for (const Context& context : {open_device(), Context("native")}) {
        const std::vector<float> a{1, 2, 3, 4, 5};
        const std::vector<float> b{1, 10};
        check_convolved(widen(convolve(context, a, b)), {1, 12, 23, 34, 45, 50});
        check_convolved(widen(convolve(context, a, b, {.mode = same})), {1, 12, 23, 34, 45});
        check_convolved(widen(convolve(context, a, b, {.mode = valid})), {12, 23, 34, 45});
        check_convolved(widen(convolve(context, b, a, {.mode = same})), {23, 34});
        check_convolved(widen(convolve(context, b, a, {.mode = valid})), {12, 23, 34, 45});
        check_convolved(widen(correlate(context, a, b, {.mode = same})), {10, 21, 32, 43, 54});
        check_convolved(widen(correlate(context, b, a, {.mode = valid})), {54, 43, 32, 21});
        check_convolved(widen(correlate(context, std::vector<cf32>{1, {0, 2}}, std::vector<cf32>{{0, 1}, 3})),
                        {3, {0, 5}, 2});
    }
}

template <class T>
void check_frames(const Context& context, ConvolutionMode mode, std::size_t top, std::size_t left, const Shape& kept) {
    const Shape shape{23, 40};
    Convolution<T> convolution(context, std::vector<float>(4 * 5),
                               {.shape = shape, .kernel_shape = {4, 5}, .mode = mode});
    const std::vector<Computed<T>> kernel = noise<Computed<T>>(4 * 5, 1);
    convolution.set_kernel(kernel);
    REQUIRE(convolution.output_shape() == kept);
    const std::vector<T> frames = noise<T>(2 * 23 * 40, 2);
    std::vector<Computed<T>> output(convolution.output_size(frames.size()));
    convolution.process(frames, output);

    const Signal values = widen(frames);
    Signal expected(output.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        for (std::size_t k = 0; k < kernel.size(); ++k) {
            const std::size_t row = i / 40 % 23 + k / 5 - top;
            const std::size_t column = i % 40 + k % 5 - left;
            if (row < kept[0] && column < kept[1]) {
                expected[(i / (23 * 40) * kept[0] + row) * kept[1] + column] += values[i] * cf64(kernel[k]);
            }
        }
    }
    check_convolved(widen(output), expected);
}

TEST_CASE("convolution: frames in two dimensions") {
    on_every_path({[](const Context& context) {
                       check_frames<float>(context, same, 1, 2, {23, 40});
                   },
                   [](const Context& context) {
                       check_frames<cf32>(context, full, 0, 0, {26, 44});
                   },
                   [](const Context& context) {
                       check_frames<std::int16_t>(context, valid, 3, 4, {20, 36});
                   }});
}

// The values of numpy.pad and numpy.convolve, and of scipy.ndimage.
TEST_CASE("convolution: edge modes, with a kernel longer than the array") {
    const Context context("native");
    const std::vector<double> a{1, 2, 4};
    const std::vector<double> b{1, 10, 100, 1000, 0, 0, 0, 0, 1};
    check_convolved(widen(convolve(context, a, b, {.edges = Edges::odd})),
                    {-4210, -1998, 116, 1240, 2462, 4674, 6788, 7912, 9134, 11346, 13460});
    check_convolved(widen(convolve(context, a, b, {.mode = same, .edges = Edges::even})), {2422, 4214, 2128});
    check_convolved(widen(convolve(context, a, b, {.mode = same, .edges = Edges::constant})), {2445, 4445, 4445});
    check_convolved(widen(correlate(context, a, {1, 10}, {.mode = same, .edges = Edges::wrap})), {14, 21, 42});
    CHECK(convolve(context, a, b, {.mode = valid, .edges = Edges::wrap}) == convolve(context, a, b, {.mode = valid}));
}

// The input's value at `position`, which counts from the array's first element and may lie beyond the array.
cf64 extended_array(std::span<const cf64> array, std::span<const std::size_t> shape, std::span<const long> position,
                    Edges edges) {
    if (shape.empty()) {
        return array.front();
    }
    const std::size_t stride = array.size() / shape.front();
    const auto slice = [&](long i) {
        return extended_array(array.subspan(static_cast<std::size_t>(i) * stride, stride), shape.subspan(1),
                              position.subspan(1), edges);
    };
    return extended(slice, static_cast<long>(shape.front()), position.front(), edges);
}

template <class T>
void check_edges(const Context& context, const ConvolutionOptions& options) {
    const Shape& kernel_shape = options.kernel_shape;
    const std::size_t points = std::reduce(options.shape.begin(), options.shape.end(), 1UL, std::multiplies());
    const auto kernel =
        noise<Computed<T>>(std::reduce(kernel_shape.begin(), kernel_shape.end(), 1UL, std::multiplies()), 1);
    Convolution<T> convolution(context, std::vector<float>(kernel.size()), options);
    convolution.set_kernel(kernel);
    check_no_fallback(convolution.choices());
    const std::vector<T> input = noise<T>(3 * points, 2);
    std::vector<Computed<T>> output(convolution.output_size(input.size()));
    convolution.process(input, output);

    const Signal values = widen(input);
    const Shape kept = convolution.output_shape();
    Signal expected(output.size());
    std::vector<long> position(kept.size());
    for (std::size_t i = 0; i < expected.size() * kernel.size(); ++i) {
        std::size_t element = i / kernel.size();
        for (std::size_t axis = kept.size(), tap = i % kernel.size(); axis-- > 0; tap /= kernel_shape[axis]) {
            const std::size_t start = options.mode == same ? (kernel_shape[axis] - 1) / 2 : 0;
            position[axis] = static_cast<long>(element % kept[axis] + start - tap % kernel_shape[axis]);
            element /= kept[axis];
        }
        expected[i / kernel.size()] +=
            cf64(kernel[i % kernel.size()]) *
            extended_array(std::span(values).subspan(element * points, points), options.shape, position, options.edges);
    }
    check_convolved(widen(output), expected);
}

std::vector<std::function<void(const Context&, Edges)>> edge_cases() {
    return {[](const Context& context, Edges edges) {
                check_edges<std::int16_t>(context, {{9, 21}, {4, 3}, same, 0, {}, edges});
            },
            [](const Context& context, Edges edges) {
                check_edges<cf64>(context, {{5}, {23}, full, 0, {}, edges});
            },
            [](const Context& context, Edges edges) {
                check_edges<cf32>(context, {{3, 1, 4}, {5, 2, 2}, full, 0, {}, edges});
            },
            [](const Context& context, Edges edges) {
                check_edges<float>(context, {{40, 3}, {6, 1}, same, 0, {}, edges});
            }};
}

TEST_CASE("convolution: every edge mode on one to three axes, natively" * tag::asan) {
    for (const auto& check : edge_cases()) {
        for (const Edges edges : every_edge_mode) {
            check(Context("native"), edges);
        }
    }
}

// The edge modes share their kernels.
TEST_CASE("convolution: every edge mode on the device" * tag::wide) {
    const auto cases = edge_cases();
    for_sample({2 * cases.size(), 0, 8}, [&](std::size_t i) {
        const Context context = open_device(families.at(i % 2));
        for (const Edges edges : std::span(every_edge_mode).subspan(1)) {
            cases[i / 2](context, edges);
        }
    });
}

TEST_CASE("convolution: double precision on both sides of the limit of one kernel" * tag::wide) {
    const Context context = open_device(KernelFamily::group, as_small_gpu);
    const std::vector<cf64> kernel = noise<cf64>(49, 3);
    for (const auto& [length, steps] : {std::pair(4048U, "1 step"), {8144U, "4 steps"}}) {
        const std::vector<cf64> input = noise<cf64>(length, 4);
        Convolution<cf64> convolution(context, kernel, {.shape = {length}});
        std::vector<cf64> output(length + 48);
        convolution.process(input, output);
        CHECK(relative_error(output, direct_sum(input, kernel)) <= 1.5e-15);
        CHECK_MESSAGE(contains(convolution.describe(), steps), convolution.describe());
    }
}

TEST_CASE("convolution: mistakes are refused by name") {
    const Context context = open_device();
    const auto refused = [&](const std::string& cause, const std::vector<double>& kernel,
                             const ConvolutionOptions& options) {
        check_refused({cause}, [&] { Convolution<float>(context, kernel, options); });
    };
    refused("kernel is empty", {}, {.shape = {4}});
    refused("shape is 0", {1}, {.shape = {0}});
    refused("kernel_shape has 0 axes", {1}, {.shape = {4, 4}});
    refused("kernel has 1 values", {1}, {.shape = {4, 4}, .kernel_shape = {2, 2}});
    refused("kernel[0] is inf", {HUGE_VAL}, {.shape = {4}});
    refused("edges is 5", {1}, {.shape = {4}, .edges = static_cast<Edges>(5)});
    refused("neither", {1, 2, 3}, {.shape = {2, 2}, .kernel_shape = {1, 3}, .mode = valid});
    Convolution<float> convolution(context, {1, 10}, {.shape = {5}});
    check_refused({"kernel has 3 values"}, [&] { convolution.set_kernel({1, 2, 3}); });
}

}  // namespace
}  // namespace clsignal::test
