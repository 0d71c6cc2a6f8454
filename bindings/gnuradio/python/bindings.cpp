// The module's blocks for Python, with run-time types. The package around this extension adds the originals' names.
#include <gnuradio/clsignal/chain.h>
#include <gnuradio/clsignal/fft_v.h>
#include <gnuradio/clsignal/fir_filter.h>
#include <gnuradio/clsignal/freq_xlating_fir_filter.h>
#include <gnuradio/clsignal/pfb_channelizer_ccf.h>
#include <gnuradio/clsignal/rational_resampler.h>
#include <pybind11/complex.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <clsignal/error.hpp>

namespace py = pybind11;

namespace gr::clsignal {
namespace {

using ::clsignal::SampleType;

// A call that waits for the block's thread must let Python blocks in the same graph run.
using without_gil = py::call_guard<py::gil_scoped_release>;

template <class Block, class Base>
using block_class = py::class_<Block, Base, std::shared_ptr<Block>>;

template <class Block, class... Args>
auto constructor() {
    return py::init([](const Args&... args) { return gnuradio::make_block_sptr<Block>(args...); });
}

void translate_refusal(std::exception_ptr thrown) try {
    std::rethrow_exception(std::move(thrown));
} catch (const ::clsignal::Error& error) {
    const bool is_refusal = error.code() == ::clsignal::ErrorCode::invalid_argument;
    PyErr_SetString(is_refusal ? PyExc_ValueError : PyExc_RuntimeError, error.what());
}

void bind_types(py::module_& module) {
    py::enum_<SampleType>(module, "sample_type")
        .value("f32", SampleType::f32)
        .value("cf32", SampleType::cf32)
        .value("f64", SampleType::f64)
        .value("cf64", SampleType::cf64)
        .value("i16", SampleType::i16)
        .value("ci16", SampleType::ci16)
        .value("ci8", SampleType::ci8)
        .value("cu8", SampleType::cu8);
    py::class_<filter_types>(module, "filter_types").def(py::init<SampleType, SampleType, SampleType>());
    py::class_<fft_kind>(module, "fft_kind").def(py::init<int, bool, bool, bool>());
    py::class_<chain_options>(module, "chain_options")
        .def(py::init<SampleType, std::size_t, std::size_t, std::string>());
}

void bind_filters(py::module_& module) {
    using std::string;
    block_class<filter_block, stream_block>(module, "filter_block")
        .def("set_taps", &filter_block::set_any_taps, py::arg("taps"), without_gil())
        .def("_present_taps", &filter_block::present_taps, without_gil());

    block_class<any_fir_filter, filter_block>(module, "fir_filter")
        .def(constructor<any_fir_filter, filter_types, int, any_taps, bool, string>())
        .def("decimation", &any_fir_filter::decimation);

    using xlating = any_freq_xlating_fir_filter;
    block_class<xlating, filter_block>(module, "freq_xlating_fir_filter")
        .def(constructor<xlating, filter_types, int, any_taps, double, double, string>())
        .def("set_center_freq", &xlating::set_center_freq, py::arg("center_freq"), without_gil())
        .def("center_freq", &xlating::center_freq)
        .def("decimation", &xlating::decimation);

    block_class<any_rational_resampler, filter_block>(module, "rational_resampler")
        .def(constructor<any_rational_resampler, filter_types, unsigned, unsigned, any_taps, float, string>())
        .def("interpolation", &any_rational_resampler::interpolation)
        .def("decimation", &any_rational_resampler::decimation);

    block_class<pfb_channelizer_ccf, filter_block>(module, "pfb_channelizer")
        .def(constructor<pfb_channelizer_ccf, unsigned, any_taps, float, bool, string>())
        .def("taps", &pfb_channelizer_ccf::taps, without_gil())
        .def("set_channel_map", &pfb_channelizer_ccf::set_channel_map, py::arg("map"), without_gil())
        .def("channel_map", &pfb_channelizer_ccf::channel_map, without_gil());
}

void bind_fft_and_chain(py::module_& module) {
    block_class<any_fft, stream_block>(module, "fft")
        .def(constructor<any_fft, fft_kind, std::vector<float>, std::string>())
        .def("set_window", &any_fft::set_window, py::arg("window"), without_gil())
        .def("set_nthreads", &any_fft::set_nthreads, py::arg("n"))
        .def("nthreads", &any_fft::nthreads);

    block_class<chain, stream_block>(module, "chain")
        .def(constructor<chain, std::string, double, chain_options>())
        .def("set_steps", &chain::set_steps, py::arg("steps"), without_gil())
        .def("steps", &chain::steps, without_gil())
        .def("set_center_freq", &chain::set_center_freq, py::arg("center_freq"), without_gil())
        .def("output_rate", &chain::output_rate, without_gil());
}

void bind(py::module_& module) {
    py::module_::import("gnuradio.gr");
    py::register_local_exception_translator(translate_refusal);
    bind_types(module);
    py::class_<stream_block, gr::block, gr::basic_block, std::shared_ptr<stream_block>>(module, "stream_block")
        .def("describe", &stream_block::describe, without_gil());
    bind_filters(module);
    bind_fft_and_chain(module);
}

}  // namespace
}  // namespace gr::clsignal

PYBIND11_MODULE(_blocks, module) { gr::clsignal::bind(module); }
