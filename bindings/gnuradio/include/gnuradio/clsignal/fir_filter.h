// Replacements for gr::filter's fir_filter and fft_filter blocks.
#pragma once

#include <gnuradio/clsignal/filter_block.h>

#include <atomic>

namespace gr::clsignal {

/// A decimating FIR filter whose types are chosen at run time.
/// The library picks direct or FFT convolution, whichever is faster, so one class replaces both originals.
class CLSIGNAL_API any_fir_filter : public filter_block {
public:
    /// With `may_wait`, a filter of more than 4096 taps waits for blocks of input, as GNU Radio's fft_filter does.
    /// The filter then has the latency and the buffers of that original, and is faster. Otherwise it has no latency.
    /// `device` selects a device, as for `placement`.
    any_fir_filter(const filter_types& types, int decimation, const any_taps& taps, bool may_wait,
                   const std::string& device);

    [[nodiscard]] unsigned decimation() const { return decimation_; }

private:
    void install_taps(const any_taps& taps) override;

    unsigned decimation_;
};

template <class In, class Out, class Tap>
class fir_filter_blk : public with_typed_taps<any_fir_filter, Tap> {
public:
    using with_typed_taps<any_fir_filter, Tap>::with_typed_taps;
    using sptr = std::shared_ptr<fir_filter_blk>;

    static sptr make(int decimation, const std::vector<Tap>& taps, const std::string& device = "") {
        return gnuradio::make_block_sptr<fir_filter_blk>(filter_types::of<In, Out, Tap>(), decimation,
                                                         any_taps(taps.begin(), taps.end()), false, device);
    }
};

/// The number of threads is only stored, since a call runs on the block's own thread or on the device.
template <class Sample, class Tap>
class fft_filter : public with_typed_taps<any_fir_filter, Tap> {
public:
    using with_typed_taps<any_fir_filter, Tap>::with_typed_taps;
    using sptr = std::shared_ptr<fft_filter>;

    static sptr make(int decimation, const std::vector<Tap>& taps, int nthreads = 1, const std::string& device = "") {
        sptr block = gnuradio::make_block_sptr<fft_filter>(filter_types::of<Sample, Sample, Tap>(), decimation,
                                                           any_taps(taps.begin(), taps.end()), true, device);
        block->set_nthreads(nthreads);
        return block;
    }

    void set_nthreads(int nthreads) { nthreads_ = nthreads; }
    [[nodiscard]] int nthreads() const { return nthreads_; }

private:
    std::atomic<int> nthreads_ = 1;
};

using fir_filter_ccc = fir_filter_blk<gr_complex, gr_complex, gr_complex>;
using fir_filter_ccf = fir_filter_blk<gr_complex, gr_complex, float>;
using fir_filter_fcc = fir_filter_blk<float, gr_complex, gr_complex>;
using fir_filter_fff = fir_filter_blk<float, float, float>;
using fir_filter_fsf = fir_filter_blk<float, std::int16_t, float>;
using fir_filter_scc = fir_filter_blk<std::int16_t, gr_complex, gr_complex>;

using fft_filter_ccc = fft_filter<gr_complex, gr_complex>;
using fft_filter_ccf = fft_filter<gr_complex, float>;
using fft_filter_fff = fft_filter<float, float>;

}  // namespace gr::clsignal
