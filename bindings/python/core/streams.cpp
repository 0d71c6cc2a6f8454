// Streams, and the functions that make them.
#include "factory.hpp"

namespace clsignal::python {
namespace {

void bind_stream_class(nb::module_& module) {
    nb::class_<StreamShape>(module, "StreamShape")
        .def_ro("input_type", &StreamShape::input_type)
        .def_ro("output_type", &StreamShape::output_type)
        .def_ro("input_channels", &StreamShape::input_channels)
        .def_ro("output_channels", &StreamShape::output_channels)
        .def_ro("input_bins", &StreamShape::input_bins)
        .def_ro("bins", &StreamShape::bins)
        .def_prop_ro("planar", [](const StreamShape& shape) { return shape.layout == Layout::planar; });

    with_description(nb::class_<AnyStream>(module, "Stream"))
        .def(
            "process",
            [](AnyStream& stream, Input input, Output output) {
                const StreamShape shape = stream.shape();
                stream.process(input.as(shape.input_type), output.as(shape.output_type));
            },
            WithoutGil())
        .def(
            "process",
            [](AnyStream& stream, const DeviceArray& input, const DeviceArray& output, const Events& after) {
                const StreamShape shape = stream.shape();
                return stream.enqueue(input.as(shape.input_type), output.as(shape.output_type), after).done;
            },
            WithoutGil())
        .def(
            "flush", [](AnyStream& stream, Output output) { stream.flush(output.as(stream.shape().output_type)); },
            WithoutGil())
        .def(
            "flush",
            [](AnyStream& stream, const DeviceArray& output, const Events& after) {
                return stream.enqueue_flush(output.as(stream.shape().output_type), after).done;
            },
            WithoutGil())
        .def("output_frames",
             [](const AnyStream& stream, std::size_t frames) {
                 const StreamShape shape = stream.shape();
                 return stream.output_size(frames * shape.input_frame_size()) / shape.output_frame_size();
             })
        .def("input_frames_for",
             [](const AnyStream& stream, std::size_t frames) {
                 const StreamShape shape = stream.shape();
                 return stream.input_size_for(frames * shape.output_frame_size()) / shape.input_frame_size();
             })
        .def("max_output_frames",
             [](const AnyStream& stream, std::size_t frames) {
                 const StreamShape shape = stream.shape();
                 return stream.max_output_size(frames * shape.input_frame_size()) / shape.output_frame_size();
             })
        .def("tail_frames_after",
             [](const AnyStream& stream, std::size_t frames) {
                 const StreamShape shape = stream.shape();
                 return stream.tail_size_after(frames * shape.input_frame_size()) / shape.output_frame_size();
             })
        .def("start_at", &AnyStream::start_at)
        .def(
            "set_taps",
            [](AnyStream& stream, const std::vector<Taps>& filters, std::size_t fade) {
                stream.set_taps(spans_of(filters), {.fade = fade});
            },
            WithoutGil())
        .def(
            "set_frequencies",
            [](AnyStream& stream, const std::vector<double>& frequencies) { stream.set_frequencies(frequencies); },
            WithoutGil())
        .def(
            "set_sections", [](AnyStream& stream, const Sections& sections) { stream.set_sections(span_of(sections)); },
            WithoutGil())
        .def("set_ratio", &AnyStream::set_ratio, WithoutGil())
        .def("state", [](AnyStream& stream) { return bytes_of(without_gil([&] { return stream.state(); })); })
        .def(
            "set_state", [](AnyStream& stream, Input state) { stream.set_state(state.as<cf64>()); }, WithoutGil())
        .def("step", [](AnyStream& stream, const std::string& name) { return stream.step(name); })
        .def("shape", &AnyStream::shape)
        .def("rate_ratio", &AnyStream::rate_ratio)
        .def("delay", &AnyStream::delay)
        .def("history", &AnyStream::history)
        .def("output_position", &AnyStream::output_position);
}

}  // namespace

void bind_streams(nb::module_& module) {
    using Filters = std::vector<Taps>;
    bind_stream_class(module);

    module.def("fir", factory<FirOptions, Taps>([](auto& context, auto input, auto& options, auto& taps) {
                   return make_fir(context, input, filtered_type(input, {span_of(taps)}), span_of(taps), options);
               }));
    module.def("overlap_save",
               factory<OverlapSaveOptions, Filters>([](auto& context, auto input, auto& options, auto& filters) {
                   return make_overlap_save(context, input, filtered_type(input, spans_of(filters)), spans_of(filters),
                                            options);
               }));
    module.def(
        "matrix_fir", factory<MatrixFirOptions, Filters>([](auto& context, auto input, auto& options, auto& filters) {
            return make_matrix_fir(context, input, filtered_type(input, spans_of(filters)), spans_of(filters), options);
        }));
    module.def("iir", factory<IirOptions, Sections>([](auto& context, auto input, auto& options, auto& sections) {
                   return make_iir(context, input, span_of(sections), options);
               }));
    module.def("resampler", factory<ResamplerOptions>([](auto& context, auto input, auto& options) {
                   return make_resampler(context, input, options);
               }));
    module.def("resampler", factory<ResamplerOptions, Taps>([](auto& context, auto input, auto& options, auto& taps) {
                   return make_resampler(context, input, span_of(taps), options);
               }));
    module.def("down_converter",
               factory<DownConverterOptions, Taps>([](auto& context, auto input, auto& options, auto& taps) {
                   return make_down_converter(context, input, span_of(taps), options);
               }));
    module.def("channelizer",
               factory<ChannelizerOptions, Taps>([](auto& context, auto input, auto& options, auto& taps) {
                   return make_channelizer(context, input, span_of(taps), options);
               }));
    module.def("stft", factory<StftOptions>([](auto& context, auto input, auto& options) {
                   return make_stft(context, input, detected_type(input, options.detect), options);
               }));
    module.def("istft", factory<IstftOptions>(make_istft));
    module.def("welch", factory<WelchOptions>(make_welch));
    module.def("cross_spectra", factory<CrossSpectraOptions>(make_cross_spectra));
}

}  // namespace clsignal::python
