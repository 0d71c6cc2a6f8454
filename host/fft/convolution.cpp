// The operator behind Convolution and Correlation.
// A linear convolution runs as a circular one, with the input padded and the result cropped.
#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "families/fft.hpp"
#include "fft/edges_convolution.hpp"
#include "fft/options.hpp"
#include "fft/radices.hpp"
#include "math/transform.hpp"

namespace clsignal::fft {
namespace {

Shape checked_kernel_shape(AnyConstSpan kernel, const ConvolutionOptions& options) {
    require_valid(options.shape, "shape");
    if (kernel.size == 0) {
        refuse("kernel is empty, but needs at least one value");
    }
    Shape shape = options.kernel_shape.empty() ? Shape{kernel.size} : options.kernel_shape;
    require_valid(shape, "kernel_shape");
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

// Returns the part of the full convolution to keep on one axis, and an FFT size that leaves that part free of aliasing.
Axis crop_for(std::size_t length, std::size_t kernel_length, ConvolutionMode mode) {
    const std::size_t full = length + kernel_length - 1;
    std::size_t kept = mode == ConvolutionMode::full ? full : length;
    if (mode == ConvolutionMode::valid) {
        kept = std::max(length, kernel_length) - std::min(length, kernel_length) + 1;
    }
    const std::size_t start = (full - kept) / 2;
    return {.size = quick_size_from(std::max({full - start, length, kernel_length})), .start = start, .kept = kept};
}

Values spectrum_of(const Values& kernel, const Shape& kernel_shape, const Problem& problem) {
    Values padded(points_of(problem.shape));
    const IoLayout corner = IoLayout::packed(problem.shape, problem.shape);
    for (std::size_t i = 0; i < kernel.size(); ++i) {
        std::size_t place = 0;
        for (std::size_t axis = kernel_shape.size(), rest = i; axis-- > 0; rest /= kernel_shape[axis]) {
            place += rest % kernel_shape[axis] * corner.axes[axis].stride;
        }
        padded[place] = kernel[i];
    }
    math::transform(padded, problem.shape);
    const std::size_t row = problem.shape.back();
    const std::size_t stored = bins_shape(problem.shape, problem.is_real()).back();
    Values bins;
    for (std::size_t start = 0; start < padded.size(); start += row) {
        bins.insert(bins.end(), padded.data() + start, padded.data() + start + stored);
    }
    return bins;
}

Values read_kernel(AnyConstSpan kernel, SampleType input, KernelUse use) {
    if (format_of(kernel.type).parts > format_of(input).parts) {
        refuse("kernel has {} values, but {} samples need a real kernel", format_of(kernel.type).name,
               format_of(input).name);
    }
    Values values = read_finite(kernel, "kernel", input);
    if (use == KernelUse::correlate) {
        std::ranges::reverse(values);
        std::ranges::transform(values, values.begin(), [](std::complex<double> value) { return std::conj(value); });
    }
    return values;
}

Setup convolution_setup(SampleType input, const ConvolutionOptions& options) {
    std::vector<Axis> crops;
    Shape padded;
    Shape kept;
    for (std::size_t axis = 0; axis < options.shape.size(); ++axis) {
        crops.push_back(crop_for(options.shape[axis], options.kernel_shape[axis], options.mode));
        padded.push_back(crops.back().size);
        kept.push_back(crops.back().kept);
    }
    require_valid(padded, "the padded shape");
    Setup setup = filter_setup(input, padded, options.batch, options.zero_point);
    setup.forward.has_response = true;
    setup.forward.from = IoLayout::packed(padded, options.shape);
    setup.forward.to = IoLayout::packed(padded, kept);
    for (std::size_t axis = 0; axis < crops.size(); ++axis) {
        setup.forward.to.axes[axis].start = crops[axis].start;
    }
    return setup;
}

class LinearConvolution final : public Transform {
public:
    LinearConvolution(runtime::Engine& engine, SampleType input, const Values& kernel, ConvolutionOptions options,
                      KernelUse use)
        : Transform(engine, convolution_setup(input, options)), options_(std::move(options)), use_(use) {
        set_response(spectrum_of(kernel, options_.kernel_shape, problem()));
    }

    void set_kernel(AnyConstSpan kernel) override {
        const Shape kernel_shape = checked_kernel_shape(kernel, options_);
        set_response(spectrum_of(read_kernel(kernel, problem().input, use_), kernel_shape, problem()));
    }

private:
    ConvolutionOptions options_;
    KernelUse use_;
};

}  // namespace

ArrayOperatorPtr make_linear_convolution(runtime::Engine& engine, SampleType input, AnyConstSpan kernel,
                                         ConvolutionOptions options, KernelUse use) {
    require_enumerator("mode", options.mode, ConvolutionMode::valid);
    require_enumerator("edges", options.edges, Edges::wrap);
    options.kernel_shape = checked_kernel_shape(kernel, options);
    if (options.edges != Edges::zeros && options.mode != ConvolutionMode::valid && kernel.size > 1) {
        return make_extended_convolution(engine, input, kernel, options, use);
    }
    return std::make_unique<LinearConvolution>(engine, input, read_kernel(kernel, input, use), std::move(options), use);
}

}  // namespace clsignal::fft
