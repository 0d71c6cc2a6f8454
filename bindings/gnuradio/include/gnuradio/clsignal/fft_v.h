// Replacements for gr::fft::fft_v, the FFT of vectors.
#pragma once

#include <gnuradio/clsignal/stream_block.h>
#include <gnuradio/gr_complex.h>

#include <atomic>
#include <clsignal/aligned.hpp>

namespace gr::clsignal {

/// What an any_fft computes.
struct fft_kind {
    /// The length of each input and output vector.
    int size = 0;
    /// Whether the input is real. The output is always the whole complex spectrum.
    bool is_real = false;
    /// The forward FFT, or else the inverse FFT. Neither is scaled.
    bool forward = true;
    /// Puts 0 Hz in the middle of the forward FFT's output, or takes it from the middle of the inverse FFT's input.
    bool shift = false;
};

/// The FFT of each input vector, after a window. A uniform vector on the message port "window" sets the window.
class CLSIGNAL_API any_fft : public stream_block {
public:
    /// An empty window is rectangular. `device` selects a device, as for `placement`.
    any_fft(const fft_kind& kind, const std::vector<float>& window, const std::string& device);

    /// Replaces the window from the next vector on.
    /// Returns false, and changes nothing, unless the window is empty or as long as a vector.
    bool set_window(const std::vector<float>& window);

    /// The number of threads is only stored, since a call runs on the block's own thread or on the device.
    void set_nthreads(int nthreads) { nthreads_ = nthreads; }
    [[nodiscard]] int nthreads() const { return nthreads_; }

private:
    any_fft(const fft_kind& kind, const std::vector<float>& window, const placement& place);
    const void* gather(const gr_vector_const_void_star& inputs, std::size_t first, std::size_t count) override;

    fft_kind kind_;
    placement place_;
    std::vector<float> weights_;
    std::atomic<int> nthreads_ = 1;
    ::clsignal::AlignedVector<gr_complex> arranged_;
};

/// `In` is gr_complex or float.
template <class In, bool Forward>
class fft_v : public any_fft {
public:
    using any_fft::any_fft;
    using sptr = std::shared_ptr<fft_v>;

    static sptr make(int fft_size, const std::vector<float>& window, bool shift = false, int nthreads = 1,
                     const std::string& device = "") {
        const fft_kind kind{fft_size, std::is_same_v<In, float>, Forward, shift};
        sptr block = gnuradio::make_block_sptr<fft_v>(kind, window, device);
        block->set_nthreads(nthreads);
        return block;
    }
};

}  // namespace gr::clsignal
