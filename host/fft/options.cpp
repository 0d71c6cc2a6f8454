#include "fft/options.hpp"

#include <algorithm>
#include <cmath>

#include "common/fail.hpp"
#include "families/fft.hpp"
#include "math/integers.hpp"

namespace clsignal::fft {
namespace {

void set_hop(IoLayout& layout, std::size_t hop) {
    if (hop > 0) {
        if (layout.axes.size() > 1) {
            refuse("hop is for one dimension, but the shape has {} axes", layout.axes.size());
        }
        require_within("hop", hop, 1, max_batch);
        layout.distance = std::min(math::saturating_product(hop, layout.axes.front().stride), max_batch * 1024);
        layout.may_overlap = true;
    }
}

Shape frame_of(const FftOptions& options) {
    if (options.frame.empty()) {
        return options.shape;
    }
    require_valid(options.frame, "frame");
    if (!std::ranges::equal(options.frame, options.shape, std::less_equal())) {
        refuse("frame is {}, but must have the axes of the shape, {}, and fit within it", to_text(options.frame),
               to_text(options.shape));
    }
    return options.frame;
}

IoLayout bins_layout(const FftOptions& options, bool real) {
    const Shape shape = bins_shape(options.shape, real);
    IoLayout layout = IoLayout::spaced(shape, shape, options.bins, "bins");
    if (options.shift && real && shape.size() == 1) {
        refuse("shift is set, but a real transform has no negative frequencies on its only axis");
    }
    for (std::size_t i = 0; options.shift && i < shape.size() - (real ? 1 : 0); ++i) {
        layout.axes[i].rotation = shape[i] / 2;
    }
    return layout;
}

void add_inverse(Setup& setup, const FftOptions& options) {
    const Problem& forward = setup.forward;
    if (format_of(forward.input).is_integer || forward.detect != Detect::none || forward.windowed || options.hop > 0 ||
        frame_of(options) != options.shape) {
        setup.why_no_inverse =
            "a transform with integer input, a detector, a window, a hop or a shorter frame has no inverse";
        return;
    }
    Problem inverse = forward;
    std::swap(inverse.input, inverse.output);
    std::swap(inverse.from, inverse.to);
    inverse.kind = forward.is_real() ? TransformKind::to_real : TransformKind::complex;
    setup.inverse = inverse;
}

}  // namespace

Scales scales_for(Norm norm, std::size_t points) {
    const double whole = 1 / static_cast<double>(points);
    if (norm == Norm::ortho) {
        return {std::sqrt(whole), std::sqrt(whole)};
    }
    return {norm == Norm::forward ? whole : 1, norm == Norm::backward ? whole : 1};
}

void validate_bins(SampleType samples, SampleType bins, Detect detect) {
    require_same_precision(samples, bins);
    require_enumerator("detect", detect, Detect::power_db);
    if (detect == Detect::none && format_of(bins).parts == 1) {
        refuse("the output type is {}, so detect must name the magnitude, the power or the power in dB",
               format_of(bins).name);
    }
    if (detect != Detect::none && format_of(bins).parts == 2) {
        refuse("detect gives real output, but the output type is {}: name a real one, as in Fft<cf32, float>",
               format_of(bins).name);
    }
}

Setup fft_setup(SampleType samples, SampleType bins, const FftOptions& options) {
    require_valid(options.shape, "shape");
    require_within("batch", options.batch, 0, max_batch);
    require_enumerator("norm", options.norm, Norm::none);
    validate_bins(samples, bins, options.detect);
    if (options.hop > 0 && options.samples.distance > 0) {
        refuse("hop and samples.distance are both set, but either one gives the start of the next frame");
    }
    const bool real = format_of(samples).parts == 1;
    const Shape frame = frame_of(options);
    const std::vector<double>& window = options.window.weights;
    if (!window.empty() && window.size() != points_of(frame)) {
        refuse("window has {} weights, but a frame has {} samples", window.size(), points_of(frame));
    }
    read_finite(window, "window", samples);
    const Scales scales = scales_for(options.norm, points_of(options.shape));
    Setup setup{.forward = {.kind = real ? TransformKind::from_real : TransformKind::complex,
                            .shape = options.shape,
                            .input = samples,
                            .output = bins,
                            .from = IoLayout::spaced(options.shape, frame, options.samples, "samples"),
                            .to = bins_layout(options, real),
                            .batch = options.batch,
                            .windowed = !window.empty(),
                            .detect = options.detect,
                            .code = {.load = options.load, .store = options.store}},
                .forward_scale = scales.forward,
                .inverse_scale = scales.inverse,
                .zero_point = checked_zero_point(options.zero_point, samples),
                .window = window,
                .data = options.data};
    set_hop(setup.forward.from, options.hop);
    add_inverse(setup, options);
    return setup;
}

Setup filter_setup(SampleType input, const Shape& shape, std::size_t batch, const std::optional<double>& zero_point) {
    require_within("batch", batch, 0, max_batch);
    const SampleFormat& format = format_of(input);
    return {.forward = {.kind = format.parts == 1 ? TransformKind::real_filter : TransformKind::complex_filter,
                        .shape = shape,
                        .input = input,
                        .output = computed_type(input, format.parts),
                        .from = IoLayout::packed(shape, shape),
                        .to = IoLayout::packed(shape, shape),
                        .batch = batch},
            .why_no_inverse = "a convolution or a spectral filter has no inverse",
            .forward_scale = 1 / static_cast<double>(points_of(shape)),
            .zero_point = checked_zero_point(zero_point, input)};
}

ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType samples, SampleType bins,
                                const FftOptions& options) {
    return std::make_unique<Transform>(engine, fft_setup(samples, bins, options));
}

ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType input, const SpectralFilterOptions& options) {
    require_valid(options.shape, "shape");
    if (options.spectrum.empty()) {
        refuse("spectrum is empty, but a spectral filter needs that function");
    }
    Setup setup = filter_setup(input, options.shape, options.batch, options.zero_point);
    setup.forward.code = {options.load, options.spectrum, options.store};
    setup.data = options.data;
    set_hop(setup.forward.from, options.hop);
    return std::make_unique<Transform>(engine, setup);
}

}  // namespace clsignal::fft
