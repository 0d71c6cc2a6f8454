#include "fft/options.hpp"

#include <algorithm>
#include <cmath>

#include "common/fail.hpp"
#include "math/integers.hpp"
#include "runtime/access.hpp"

namespace clsignal::fft {
namespace {

constexpr std::size_t max_batch = std::size_t{1} << 40;

void set_hop(End& end, std::size_t hop) {
    if (hop > 0) {
        if (end.axes.size() > 1) {
            refuse("hop is for one dimension, but the shape has {} axes", end.axes.size());
        }
        require_within("hop", hop, 1, max_batch);
        end.distance = std::min(math::saturating_product(hop, end.axes.front().stride), max_batch * 1024);
        end.may_overlap = true;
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

End bins_end(const FftOptions& options, bool real) {
    const Shape shape = bins_shape(options.shape, real);
    End end = End::spaced(shape, shape, options.bins, "bins");
    if (options.shift && real && shape.size() == 1) {
        refuse("shift is set, but a real transform has no negative frequencies on its only axis");
    }
    for (std::size_t i = 0; options.shift && i < shape.size() - (real ? 1 : 0); ++i) {
        end.axes[i].rotation = shape[i] / 2;
    }
    return end;
}

void set_scales(Setup& setup, Norm norm) {
    const double whole = 1 / static_cast<double>(points_of(setup.forward.shape));
    setup.forward_scale = norm == Norm::forward ? whole : 1;
    setup.inverse_scale = norm == Norm::backward ? whole : 1;
    if (norm == Norm::ortho) {
        setup.forward_scale = setup.inverse_scale = std::sqrt(whole);
    }
}

void add_inverse(Setup& setup, const FftOptions& options) {
    const Problem& forward = setup.forward;
    if (format_of(forward.input).is_integer || forward.detect != Detect::none || forward.windowed || options.hop > 0 ||
        frame_of(options) != options.shape) {
        setup.why_no_inverse = "a transform with a window, a hop or a shorter frame has no inverse";
        return;
    }
    Problem inverse = forward;
    std::swap(inverse.input, inverse.output);
    std::swap(inverse.from, inverse.to);
    inverse.course = forward.is_real() ? Course::to_real : Course::complex;
    setup.inverse = inverse;
}

}  // namespace

void require_matching_detector(Detect detect, SampleType bins) {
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
    require_matching_detector(options.detect, bins);
    if (options.hop > 0 && options.samples.distance > 0) {
        refuse("hop and samples.distance are both set, but either one gives the start of the next frame");
    }
    const bool real = format_of(samples).parts == 1;
    const Shape frame = frame_of(options);
    const std::vector<double>& window = options.window.weights;
    if (!window.empty() && window.size() != points_of(frame)) {
        refuse("window has {} weights, but a frame has {} samples", window.size(), points_of(frame));
    }
    read_finite(detail::raw_values(window), "window", samples);
    Setup setup{.forward = {.course = real ? Course::from_real : Course::complex,
                            .shape = options.shape,
                            .input = samples,
                            .output = bins,
                            .from = End::spaced(options.shape, frame, options.samples, "samples"),
                            .to = bins_end(options, real),
                            .batch = options.batch,
                            .windowed = !window.empty(),
                            .detect = options.detect,
                            .code = {.load = options.load, .store = options.store}},
                .zero_point = checked_zero_point(options.zero_point, samples),
                .window = window,
                .data = options.data};
    set_hop(setup.forward.from, options.hop);
    set_scales(setup, options.norm);
    add_inverse(setup, options);
    return setup;
}

Setup filter_setup(SampleType input, const Shape& shape, std::size_t batch, const std::optional<double>& zero_point) {
    require_within("batch", batch, 0, max_batch);
    const SampleFormat& format = format_of(input);
    return {.forward = {.course = format.parts == 1 ? Course::real_filter : Course::complex_filter,
                        .shape = shape,
                        .input = input,
                        .output = computed_type(input, format.parts),
                        .from = End::packed(shape, shape),
                        .to = End::packed(shape, shape),
                        .batch = batch},
            .forward_scale = 1 / static_cast<double>(points_of(shape)),
            .zero_point = checked_zero_point(zero_point, input)};
}

Setup spectral_filter_setup(SampleType input, const SpectralFilterOptions& options) {
    require_valid(options.shape, "shape");
    if (options.spectrum.empty()) {
        refuse("spectrum is empty, but a spectral filter needs that function");
    }
    Setup setup = filter_setup(input, options.shape, options.batch, options.zero_point);
    setup.forward.code = {options.load, options.spectrum, options.store};
    setup.data = options.data;
    set_hop(setup.forward.from, options.hop);
    return setup;
}

detail::RawTransform make_transform(const Context& context, const Setup& setup) {
    return detail::RawTransform(std::make_unique<Transform>(detail::Access::engine(context), setup));
}

}  // namespace clsignal::fft

namespace clsignal::detail {

RawTransform make_fft(const Context& context, SampleType samples, SampleType bins, const FftOptions& options) {
    return make_transform(context, fft::fft_setup(samples, bins, options));
}

RawTransform make_spectral_filter(const Context& context, SampleType input, const SpectralFilterOptions& options) {
    return make_transform(context, fft::spectral_filter_setup(input, options));
}

}  // namespace clsignal::detail
