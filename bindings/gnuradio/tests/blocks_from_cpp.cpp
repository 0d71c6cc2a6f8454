// Uses each header as a C++ flowgraph does. The Python tests check the blocks' behaviour in depth.
#include <gnuradio/blocks/vector_sink.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/clsignal/chain.h>
#include <gnuradio/clsignal/fft_v.h>
#include <gnuradio/clsignal/fir_filter.h>
#include <gnuradio/clsignal/freq_xlating_fir_filter.h>
#include <gnuradio/clsignal/pfb_channelizer_ccf.h>
#include <gnuradio/clsignal/rational_resampler.h>
#include <gnuradio/fft/fft_v.h>
#include <gnuradio/filter/fir_filter_blk.h>
#include <gnuradio/filter/freq_xlating_fir_filter.h>
#include <gnuradio/top_block.h>

#include <clsignal/fir.hpp>
#include <iostream>

namespace {

using Samples = std::vector<gr_complex>;

Samples through(const gr::basic_block_sptr& block, unsigned vlen = 1) {
    Samples chirp;
    for (int n = 0; n < 24'000; ++n) {
        chirp.emplace_back(std::polar(1.0, 1e-4 * n * n));
    }
    const auto graph = gr::make_top_block("test");
    const auto sink = gr::blocks::vector_sink_c::make(vlen);
    graph->connect(gr::blocks::vector_source_c::make(chirp, false, vlen), 0, block, 0);
    graph->connect(block, 0, sink, 0);
    graph->run();
    return sink->data();
}

bool agrees(const char* name, const Samples& got, const Samples& wanted) {
    const auto is_close = [](gr_complex a, gr_complex b) { return std::abs(a - b) < 1e-3F; };
    const bool is_right = !got.empty() && std::ranges::equal(got, wanted, is_close);
    std::cout << name << (is_right ? " agrees\n" : " DIFFERS\n");
    return is_right;
}

}  // namespace

int main() try {
    namespace ours = gr::clsignal;
    const std::vector<float> taps{0.125F, 0.25F, 0.5F, -0.125F};
    const Samples filtered = through(gr::filter::fir_filter_ccf::make(4, taps));
    const Samples undecimated = through(gr::filter::fir_filter_ccf::make(1, taps));

    const auto retapped = ours::fir_filter_ccf::make(4, {1});
    retapped->set_taps(taps);
    const ours::placement place("");
    constexpr auto cf32 = clsignal::SampleType::cf32;
    const auto generic = ours::stream_block::make(
        clsignal::make_fir(place.context, cf32, cf32, taps, {.decimation = 4, .block_size = place.block_size}));

    const std::vector results{
        agrees("fir_filter", through(retapped), filtered) && retapped->taps() == taps,
        agrees("fft_filter", through(ours::fft_filter_ccf::make(4, taps)), filtered),
        agrees("stream_block", through(generic), filtered),
        agrees("freq_xlating_fir_filter", through(ours::freq_xlating_fir_filter_ccf::make(4, taps, 125, 1000)),
               through(gr::filter::freq_xlating_fir_filter_ccf::make(4, taps, 125, 1000))),
        agrees("rational_resampler", through(ours::rational_resampler_ccf::make(1, 1, taps)),
               {undecimated.begin() + 3, undecimated.end()}),
        agrees("pfb_channelizer", through(ours::pfb_channelizer_ccf::make_with_one_input(4, taps, 4)), undecimated),
        agrees("fft_v", through(ours::fft_v<gr_complex, true>::make(4, taps), 4),
               through(gr::fft::fft_v<gr_complex, true>::make(4, taps), 4)),
        agrees("chain", through(ours::chain::make("gain:0.5", 1000)),
               through(gr::filter::fir_filter_ccf::make(1, {0.5F})))};
    return std::ranges::count(results, false) == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
