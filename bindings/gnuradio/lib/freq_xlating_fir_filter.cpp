#include <gnuradio/clsignal/freq_xlating_fir_filter.h>

#include <clsignal/any/chain.hpp>
#include <cmath>

#include "library_taps.hpp"
#include "messages.hpp"

namespace gr::clsignal {
namespace {

using ::clsignal::AnyStream;

double cycles_per_sample(double center_freq, double sampling_freq) {
    if (!std::isfinite(center_freq) || !(sampling_freq > 0 && std::isfinite(sampling_freq))) {
        refuse("center_freq is {} Hz and sampling_freq is {} Hz, but both must be finite, and the rate above 0",
               center_freq, sampling_freq);
    }
    return center_freq / sampling_freq;
}

double wrapped(double cycles) { return std::remainder(cycles, 1); }

// A shift and a Fir, and not a DownConverter, since a Fir takes any number of new taps and may convolve by FFT.
AnyStream tuned_stream(const filter_types& types, int decimation, const any_taps& taps, double frequency,
                       const placement& place) {
    return ::clsignal::AnyChain(place.context, types.input)
        .shift(wrapped(frequency))
        .named("tuner")
        .filter(library_taps(taps, types).span(), {.decimation = positive("decimation", decimation)})
        .named("filter")
        .build({place.block_size});
}

}  // namespace

any_freq_xlating_fir_filter::any_freq_xlating_fir_filter(const filter_types& types, int decimation,
                                                         const any_taps& taps, double center_freq, double sampling_freq,
                                                         const std::string& device)
    : filter_block(
          "clsignal_freq_xlating_fir_filter",
          tuned_stream(types, decimation, taps, cycles_per_sample(center_freq, sampling_freq), placement(device)), {},
          types, taps),
      decimation_(static_cast<unsigned>(decimation)),
      sampling_freq_(sampling_freq),
      center_freq_(center_freq) {
    add_message_port("freq", [this](const pmt::pmt_t& value) { set_center_freq(number_in(value)); });
}

void any_freq_xlating_fir_filter::set_center_freq(double center_freq) {
    const double frequency = wrapped(cycles_per_sample(center_freq, sampling_freq_));
    with_stream([&](AnyStream& stream) {
        stream.step("tuner").set_frequency(frequency);
        center_freq_ = center_freq;
    });
}

// The original's oscillator starts with the phase that it would reach in (N - 1) / 2 samples, for N taps.
// This stream starts one decimation period into a recording, at the frequency that gives that phase by then.
stream_block::start_point any_freq_xlating_fir_filter::restart(AnyStream& stream) {
    const double frequency = cycles_per_sample(center_freq_, sampling_freq_);
    const double first_phase = wrapped(frequency * (static_cast<double>(present_taps().size()) - 1) / 2);
    stream.step("tuner").set_frequency(first_phase / decimation_);
    stream.start_at(decimation_);
    stream.step("tuner").set_frequency(wrapped(frequency));
    return {.position = decimation_};
}

void any_freq_xlating_fir_filter::install_taps(const any_taps& taps) {
    const library_taps next(taps, types());
    with_stream([&](AnyStream& stream) { stream.step("filter").set_taps(next.span()); });
}

}  // namespace gr::clsignal
