// Replacements for gr::filter's rational_resampler blocks.
#pragma once

#include <gnuradio/clsignal/multirate_block.h>

namespace gr::clsignal {

/// Resamples by interpolation / decimation. The types are chosen at run time.
/// As in the original, the first output is the first one for which the filter lies wholly on the input.
class CLSIGNAL_API any_rational_resampler : public multirate_block {
public:
    /// With no taps, the ratio is reduced to its lowest terms, and the block has the filter that the original designs.
    /// That filter's pass band ends at `fractional_bw` times the lower of the two rates. 0 means 0.4.
    /// `device` selects a device, as for `placement`.
    any_rational_resampler(const filter_types& types, unsigned interpolation, unsigned decimation, const any_taps& taps,
                           float fractional_bw, const std::string& device);

    [[nodiscard]] unsigned interpolation() const { return interpolation_; }
    [[nodiscard]] unsigned decimation() const { return decimation_; }

private:
    struct design;

    any_rational_resampler(const filter_types& types, const design& designed, const placement& place);
    start_point restart(::clsignal::AnyStream& stream) override;

    unsigned interpolation_;
    unsigned decimation_;
};

template <class In, class Out, class Tap>
class rational_resampler : public with_typed_taps<any_rational_resampler, Tap> {
public:
    using with_typed_taps<any_rational_resampler, Tap>::with_typed_taps;
    using sptr = std::shared_ptr<rational_resampler>;

    static sptr make(unsigned interpolation, unsigned decimation, const std::vector<Tap>& taps = {},
                     float fractional_bw = 0, const std::string& device = "") {
        return gnuradio::make_block_sptr<rational_resampler>(filter_types::of<In, Out, Tap>(), interpolation,
                                                             decimation, any_taps(taps.begin(), taps.end()),
                                                             fractional_bw, device);
    }
};

using rational_resampler_ccc = rational_resampler<gr_complex, gr_complex, gr_complex>;
using rational_resampler_ccf = rational_resampler<gr_complex, gr_complex, float>;
using rational_resampler_fcc = rational_resampler<float, gr_complex, gr_complex>;
using rational_resampler_fff = rational_resampler<float, float, float>;
using rational_resampler_fsf = rational_resampler<float, std::int16_t, float>;
using rational_resampler_scc = rational_resampler<std::int16_t, gr_complex, gr_complex>;

}  // namespace gr::clsignal
