// Linear convolution as a circular one: the input is padded on the way in, and the result cropped on the way out.
#include "clsignal/convolution.hpp"

#include <algorithm>

#include "common/fail.hpp"
#include "fft/options.hpp"
#include "fft/radices.hpp"
#include "math/transform.hpp"

namespace clsignal::detail {
namespace {

using fft::points_of;
using fft::to_text;

Shape checked_kernel_shape(const RawValues& kernel, const ConvolutionOptions& options) {
    fft::require_valid(options.shape, "shape");
    if (kernel.size == 0) {
        refuse("kernel is empty, but needs at least one value");
    }
    Shape shape = options.kernel_shape.empty() ? Shape{kernel.size} : options.kernel_shape;
    fft::require_valid(shape, "kernel_shape");
    if (shape.size() != options.shape.size()) {
        refuse("kernel_shape has {} axes, but shape has {}", options.kernel_shape.size(), options.shape.size());
    }
    if (points_of(shape) != kernel.size) {
        refuse("kernel has {} values, but kernel_shape is {}", kernel.size, to_text(shape));
    }
    if (options.mode == ConvolutionMode::valid && !std::ranges::equal(shape, options.shape, std::less_equal()) &&
        !std::ranges::equal(shape, options.shape, std::greater_equal())) {
        refuse("the mode is valid, but neither of shape, {}, and kernel_shape, {}, lies within the other",
               to_text(options.shape), to_text(shape));
    }
    return shape;
}

// The part of the full result to keep on one axis, and a circular size that wraps nothing onto that part.
fft::Axis crop_for(std::size_t length, std::size_t kernel_length, ConvolutionMode mode) {
    const std::size_t full = length + kernel_length - 1;
    std::size_t kept = mode == ConvolutionMode::full ? full : length;
    if (mode == ConvolutionMode::valid) {
        kept = std::max(length, kernel_length) - std::min(length, kernel_length) + 1;
    }
    const std::size_t start = (full - kept) / 2;
    return {
        .size = fft::quick_size_from(std::max({full - start, length, kernel_length})), .start = start, .kept = kept};
}

Values spectrum_of(const Values& kernel, const Shape& kernel_shape, const fft::Problem& problem) {
    Values padded(points_of(problem.shape));
    const fft::End corner = fft::End::packed(problem.shape, problem.shape);
    for (std::size_t i = 0; i < kernel.size(); ++i) {
        std::size_t place = 0;
        for (std::size_t axis = kernel_shape.size(), rest = i; axis-- > 0; rest /= kernel_shape[axis]) {
            place += rest % kernel_shape[axis] * corner.axes[axis].stride;
        }
        padded[place] = kernel[i];
    }
    math::transform(padded, problem.shape);
    const std::size_t row = problem.shape.back();
    const std::size_t stored = fft::bins_shape(problem.shape, problem.is_real()).back();
    Values bins;
    for (std::size_t start = 0; start < padded.size(); start += row) {
        bins.insert(bins.end(), padded.data() + start, padded.data() + start + stored);
    }
    return bins;
}

Values read_kernel(const RawValues& kernel, SampleType input, bool correlate) {
    Values values = read_finite(kernel, "kernel", input);
    if (correlate) {
        std::ranges::reverse(values);
        std::ranges::transform(values, values.begin(), [](std::complex<double> value) { return std::conj(value); });
    }
    return values;
}

}  // namespace

RawTransform make_convolution(const Context& context, SampleType input, const RawValues& kernel,
                              const ConvolutionOptions& options, bool correlate) {
    const Shape kernel_shape = checked_kernel_shape(kernel, options);
    const Values values = read_kernel(kernel, input, correlate);
    std::vector<fft::Axis> crops;
    Shape padded;
    Shape kept;
    for (std::size_t axis = 0; axis < kernel_shape.size(); ++axis) {
        crops.push_back(crop_for(options.shape[axis], kernel_shape[axis], options.mode));
        padded.push_back(crops.back().size);
        kept.push_back(crops.back().kept);
    }
    fft::require_valid(padded, "the padded shape");
    fft::Setup setup = fft::filter_setup(input, padded, options.batch, options.zero_point);
    setup.forward.has_response = true;
    setup.forward.from = fft::End::packed(padded, options.shape);
    setup.forward.to = fft::End::packed(padded, kept);
    for (std::size_t axis = 0; axis < crops.size(); ++axis) {
        setup.forward.to.axes[axis].start = crops[axis].start;
    }
    RawTransform transform = make_transform(context, setup);
    transform.transform().set_response(spectrum_of(values, kernel_shape, setup.forward));
    return transform;
}

void set_convolution_kernel(RawTransform& transform, const RawValues& kernel, const ConvolutionOptions& options,
                            bool correlate) {
    const fft::Problem& problem = transform.transform().problem();
    const Shape kernel_shape = checked_kernel_shape(kernel, options);
    transform.transform().set_response(
        spectrum_of(read_kernel(kernel, problem.input, correlate), kernel_shape, problem));
}

Shape convolution_shape(const RawTransform& transform) {
    Shape shape;
    for (const fft::Axis& axis : transform.transform().problem().to.axes) {
        shape.push_back(axis.kept);
    }
    return shape;
}

}  // namespace clsignal::detail
