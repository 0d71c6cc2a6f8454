// Replacements for gr::filter's freq_xlating_fir_filter blocks.
#pragma once

#include <gnuradio/clsignal/filter_block.h>

#include <atomic>

namespace gr::clsignal {

/// Shifts `center_freq` to 0 Hz, filters and decimates. The types are chosen at run time, and the output is complex.
/// A real number on the message port "freq" sets `center_freq`.
class CLSIGNAL_API any_freq_xlating_fir_filter : public filter_block {
public:
    /// Both frequencies are in Hz. `device` selects a device, as for `placement`.
    any_freq_xlating_fir_filter(const filter_types& types, int decimation, const any_taps& taps, double center_freq,
                                double sampling_freq, const std::string& device);

    /// Retunes from the next input on, with no jump in the oscillator's phase.
    void set_center_freq(double center_freq);
    [[nodiscard]] double center_freq() const { return center_freq_; }
    [[nodiscard]] unsigned decimation() const { return decimation_; }

private:
    start_point restart(::clsignal::AnyStream& stream) override;
    void install_taps(const any_taps& taps) override;

    unsigned decimation_;
    double sampling_freq_;
    std::atomic<double> center_freq_;
};

template <class In, class Out, class Tap>
class freq_xlating_fir_filter : public with_typed_taps<any_freq_xlating_fir_filter, Tap> {
public:
    using with_typed_taps<any_freq_xlating_fir_filter, Tap>::with_typed_taps;
    using sptr = std::shared_ptr<freq_xlating_fir_filter>;

    static sptr make(int decimation, const std::vector<Tap>& taps, double center_freq, double sampling_freq,
                     const std::string& device = "") {
        return gnuradio::make_block_sptr<freq_xlating_fir_filter>(filter_types::of<In, Out, Tap>(), decimation,
                                                                  any_taps(taps.begin(), taps.end()), center_freq,
                                                                  sampling_freq, device);
    }
};

using freq_xlating_fir_filter_ccc = freq_xlating_fir_filter<gr_complex, gr_complex, gr_complex>;
using freq_xlating_fir_filter_ccf = freq_xlating_fir_filter<gr_complex, gr_complex, float>;
using freq_xlating_fir_filter_fcc = freq_xlating_fir_filter<float, gr_complex, gr_complex>;
using freq_xlating_fir_filter_fcf = freq_xlating_fir_filter<float, gr_complex, float>;
using freq_xlating_fir_filter_scc = freq_xlating_fir_filter<std::int16_t, gr_complex, gr_complex>;
using freq_xlating_fir_filter_scf = freq_xlating_fir_filter<std::int16_t, gr_complex, float>;

}  // namespace gr::clsignal
