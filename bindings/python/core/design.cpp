// Windows and filter design. Each function returns the memory of its doubles.
#include "factory.hpp"

namespace clsignal::python {
namespace {

// Wraps a design that returns a std::vector.
template <class Result, class... Arguments>
auto as_bytes(Result (*design)(Arguments...)) {
    return [design](Arguments... arguments) { return bytes_of(without_gil([&] { return design(arguments...); })); };
}

std::vector<double> lowpass(double cutoff, double transition, double attenuation_db) {
    return kaiser_lowpass<double>(cutoff, {transition, attenuation_db});
}

std::vector<double> highpass(double cutoff, double transition, double attenuation_db) {
    return kaiser_highpass<double>(cutoff, {transition, attenuation_db});
}

std::vector<double> bandpass(double low, double high, double transition, double attenuation_db) {
    return kaiser_bandpass<double>(low, high, {transition, attenuation_db});
}

std::vector<double> pulse(double samples_per_symbol, double rolloff, std::size_t symbols) {
    return root_raised_cosine<double>({samples_per_symbol, rolloff, symbols});
}

// `bands` holds the four doubles of each FilterBand.
std::vector<double> parks_mcclellan(std::size_t taps, Input bands) {
    return detail::equiripple(taps, bands.as<FilterBand>());
}

std::vector<cf64> fir_response(const Taps& taps, Input frequencies) {
    return detail::frequency_response(span_of(taps), frequencies.as<double>());
}

std::vector<cf64> iir_response(const Sections& sections, Input frequencies) {
    const std::span<const double> list = frequencies.as<double>();
    return frequency_response(span_of(sections), {list.begin(), list.end()});
}

}  // namespace

void bind_design(nb::module_& module) {
    module.def(
        "make_window",
        [](nb::handle kind, std::size_t size, std::optional<double> parameter, bool symmetric) {
            return bytes_of(make_window<double>(converted<WindowKind>("kind", kind), size, {parameter, symmetric}));
        },
        nb::arg("kind"), nb::arg("size"), nb::arg("parameter").none(), nb::arg("symmetric"));
    module.def("kaiser_lowpass", as_bytes(lowpass));
    module.def("kaiser_highpass", as_bytes(highpass));
    module.def("kaiser_bandpass", as_bytes(bandpass));
    module.def("resampling_taps", as_bytes(resampling_taps<double>));
    module.def("root_raised_cosine", as_bytes(pulse));
    module.def("equiripple", as_bytes(parks_mcclellan));
    module.def("fir_response", as_bytes(fir_response));
    module.def("iir_response", as_bytes(iir_response));
    module.def("butterworth_lowpass", as_bytes(butterworth_lowpass));
    module.def("butterworth_highpass", as_bytes(butterworth_highpass));
    module.def("butterworth_bandpass", as_bytes(butterworth_bandpass));
    module.def("butterworth_bandstop", as_bytes(butterworth_bandstop));
    module.def("chebyshev1_lowpass", as_bytes(chebyshev1_lowpass));
    module.def("chebyshev1_highpass", as_bytes(chebyshev1_highpass));
    module.def("chebyshev1_bandpass", as_bytes(chebyshev1_bandpass));
    module.def("chebyshev1_bandstop", as_bytes(chebyshev1_bandstop));
    module.def("notch", as_bytes(notch));
    module.def("peaking", as_bytes(peaking));
    module.def("low_shelf", as_bytes(low_shelf));
    module.def("high_shelf", as_bytes(high_shelf));
    module.def("deemphasis", as_bytes(deemphasis));
}

}  // namespace clsignal::python
