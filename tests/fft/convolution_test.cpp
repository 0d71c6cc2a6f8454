// Convolution and correlation of whole arrays.
#include <algorithm>

#include "fft/harness.hpp"
#include "fir/harness.hpp"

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

TEST_CASE("convolution: double precision on both sides of the limit of one kernel" * tag::wide) {
    const Context context = open_device(KernelFamily::group, as_small_gpu);
    const std::vector<cf64> kernel = noise<cf64>(49, 3);
    for (const auto& [length, steps] : {std::pair(2000U, "1 step"), {4048U, "4 steps"}}) {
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
    refused("neither", {1, 2, 3}, {.shape = {2, 2}, .kernel_shape = {1, 3}, .mode = valid});
    Convolution<float> convolution(context, {1, 10}, {.shape = {5}});
    check_refused({"kernel has 3 values"}, [&] { convolution.set_kernel({1, 2, 3}); });
}

}  // namespace
}  // namespace clsignal::test
