// Transforms and the peak detector, and the functions that make them.
#include "factory.hpp"

namespace clsignal::python {
namespace {

// Keeps the sample types, since AnyTransform::shape() allocates.
struct Transform : AnyTransform {
    Transform(AnyTransform any)
        : AnyTransform(std::move(any)), samples(shape().input_type), bins(shape().output_type) {}
    SampleType samples;
    SampleType bins;
};

struct PeakDetector : AnyPeaks {
    PeakDetector(const Context& context, SampleType type, const PeaksOptions& options)
        : AnyPeaks(context, type, options), samples(type) {}
    SampleType samples;
};

void bind_transform_class(nb::module_& module) {
    nb::class_<TransformShape>(module, "TransformShape")
        .def_ro("input_type", &TransformShape::input_type)
        .def_ro("output_type", &TransformShape::output_type)
        .def_ro("input", &TransformShape::input)
        .def_ro("output", &TransformShape::output)
        .def_ro("has_inverse", &TransformShape::has_inverse);

    with_description(nb::class_<Transform>(module, "Transform"))
        .def(
            "forward",
            [](Transform& transform, Input input, Output output) {
                transform.forward(input.as(transform.samples), output.as(transform.bins));
            },
            WithoutGil())
        .def(
            "forward",
            [](Transform& transform, const DeviceArray& input, const DeviceArray& output, const Events& after) {
                return transform.enqueue_forward(input.as(transform.samples), output.as(transform.bins), after);
            },
            WithoutGil())
        .def(
            "inverse",
            [](Transform& transform, Input input, Output output) {
                transform.inverse(input.as(transform.bins), output.as(transform.samples));
            },
            WithoutGil())
        .def(
            "inverse",
            [](Transform& transform, const DeviceArray& input, const DeviceArray& output, const Events& after) {
                return transform.enqueue_inverse(input.as(transform.bins), output.as(transform.samples), after);
            },
            WithoutGil())
        .def(
            "set_kernel", [](Transform& transform, const Taps& kernel) { transform.set_kernel(span_of(kernel)); },
            WithoutGil())
        .def("shape", &Transform::shape);
}

void bind_peaks(nb::module_& module) {
    with_description(nb::class_<PeakDetector>(module, "Peaks"))
        .def(
            "process", [](PeakDetector& peaks, Input input) { peaks.process(input.as(peaks.samples)); }, WithoutGil())
        .def(
            "process",
            [](PeakDetector& peaks, const DeviceArray& input, const Events& after) {
                return peaks.enqueue(input.as(peaks.samples), after);
            },
            WithoutGil())
        .def("result", [](PeakDetector& peaks) {
            const PeakList list = without_gil([&] { return peaks.result(); });
            return nb::make_tuple(bytes_of(list.peaks), list.found);
        });
    module.def("peaks", factory<PeaksOptions>([](auto& context, auto input, auto& options) {
                   return PeakDetector(context, input, options);
               }));
}

}  // namespace

void bind_transforms(nb::module_& module) {
    bind_transform_class(module);
    bind_peaks(module);

    module.def("fft", factory<FftOptions>([](auto& context, auto input, auto& options) -> Transform {
                   return make_fft(context, input, detected_type(input, options.detect), options);
               }));
    module.def("convolution", factory<ConvolutionOptions, Taps>(
                                  [](auto& context, auto input, auto& options, auto& kernel) -> Transform {
                                      return make_convolution(context, input, span_of(kernel), options);
                                  }));
    module.def("correlation", factory<ConvolutionOptions, Taps>(
                                  [](auto& context, auto input, auto& options, auto& kernel) -> Transform {
                                      return make_correlation(context, input, span_of(kernel), options);
                                  }));
    module.def("spectral_filter",
               factory<SpectralFilterOptions>([](auto& context, auto input, auto& options) -> Transform {
                   return make_spectral_filter(context, input, options);
               }));
    module.def("filtfilt",
               factory<FiltFiltOptions, Taps>([](auto& context, auto input, auto& options, auto& taps) -> Transform {
                   return make_filtfilt(context, input, span_of(taps), options);
               }));
    module.def("sosfiltfilt", factory<FiltFiltOptions, Sections>(
                                  [](auto& context, auto input, auto& options, auto& sections) -> Transform {
                                      return make_filtfilt(context, input, span_of(sections), options);
                                  }));
    module.def("dct", factory<DctOptions>([](auto& context, auto input, auto& options) -> Transform {
                   return make_dct(context, input, options);
               }));
    module.def("dst", factory<DstOptions>([](auto& context, auto input, auto& options) -> Transform {
                   return make_dst(context, input, options);
               }));
    module.def("chirp_z", factory<ChirpZOptions>([](auto& context, auto input, auto& options) -> Transform {
                   return make_chirp_z(context, input, detected_type(input, options.detect), options);
               }));
    module.def("hilbert", factory<HilbertOptions>([](auto& context, auto input, auto& options) -> Transform {
                   return make_hilbert(context, input, detected_type(input, options.detect), options);
               }));
}

}  // namespace clsignal::python
