#include "catalogue/catalogue.hpp"

#include <algorithm>
#include <iterator>

#include "catalogue/workloads.hpp"
#include "dispatch/fixture.hpp"
#include "families.hpp"
#include "pipeline/elementwise.hpp"

namespace clsignal::catalogue {
namespace {

// The input samples in a call, unless the problem gives another number.
constexpr std::size_t long_call = 1 << 22;

dispatch::Samples random_taps(std::size_t count, SampleType type = SampleType::f32) {
    return dispatch::Samples::noise(type, count, 1);
}

Layout layout_from(Settings& settings) {
    return static_cast<Layout>(settings.choice("layout", {"interleaved", "planar"}));
}

Workload prepare_fir(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t tap_count = settings.number("taps", 257);
    const bool complex_taps = settings.choice("tap-type", {"real", "complex"}) == 1;
    const std::size_t filters = settings.number("filters", 1);
    const std::size_t fft_size = settings.number("fft-size", 0);
    const std::size_t channels = settings.number("channels", 1);
    const FirOptions options{
        .decimation = settings.number("decimate", 1),
        .method = static_cast<FirMethod>(settings.choice("method", {"auto", "direct", "overlap-save", "partitioned"})),
        .channels = channels,
        .layout = layout_from(settings),
        .block_size = settings.number("block", long_call / channels)};
    settings.require_all_used();

    const dispatch::Samples taps = random_taps(tap_count, complex_taps ? SampleType::cf32 : SampleType::f32);
    const SampleType output = complex_taps ? complex_type_of(input) : computed_type_of(input);
    const std::size_t samples = options.block_size * channels;
    if (filters == 1 && fft_size == 0) {
        return workload_of(context, make_fir(context, input, output, taps.span(), options), samples);
    }
    if (options.method != FirMethod::automatic && options.method != FirMethod::overlap_save) {
        settings.reject("filters and fft-size belong to overlap-save, not to another method");
    }
    const OverlapSaveOptions bank_options{.fft_size = fft_size,
                                          .decimation = options.decimation,
                                          .channels = channels,
                                          .layout = options.layout,
                                          .block_size = options.block_size};
    const std::vector<AnyConstSpan> bank(filters, taps.span());
    return workload_of(context, make_overlap_save(context, input, output, bank, bank_options), samples);
}

Workload prepare_fft(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t size = settings.number("size", 1024);
    const std::size_t rows = settings.number("rows", 1);
    FftOptions options{.shape = rows > 1 ? Shape{rows, size} : Shape{size},
                       .batch = settings.number("batch", std::max<std::size_t>(1, long_call / (rows * size))),
                       .detect = static_cast<Detect>(settings.choice("detect", {"none", "magnitude", "power", "db"}))};
    const bool windowed = settings.choice("window", {"no", "yes"}) == 1;
    settings.require_all_used();
    if (windowed) {
        options.window = make_window(WindowKind::hamming, rows * size);
    }
    const SampleType output = options.detect == Detect::none ? complex_type_of(input) : real_type_of(input);
    return workload_of(context, make_fft(context, input, output, options), options.batch * rows * size);
}

Workload prepare_resampler(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const ResamplerOptions options{.up = settings.number("up", 3),
                                   .down = settings.number("down", 2),
                                   .block_size = settings.number("block", long_call)};
    const std::size_t taps = settings.number("taps", 20 * std::max(options.up, options.down) + 1);
    settings.require_all_used();
    return workload_of(context, make_resampler(context, input, random_taps(taps).span(), options), options.block_size);
}

Workload prepare_down_converter(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const DownConverterOptions options{.decimation = settings.number("decimate", 16),
                                       .frequencies = std::vector(settings.number("frequencies", 1), 0.12),
                                       .block_size = settings.number("block", long_call)};
    const std::size_t taps = settings.number("taps", 128);
    settings.require_all_used();
    return workload_of(context, make_down_converter(context, input, random_taps(taps).span(), options),
                       options.block_size);
}

Workload prepare_channelizer(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t channels = settings.number("channels", 64);
    const ChannelizerOptions options{.channels = channels,
                                     .decimation = settings.number("decimate", channels),
                                     .layout = layout_from(settings),
                                     .block_size = settings.number("block", long_call)};
    const std::size_t taps = settings.number("taps", 12 * channels);
    settings.require_all_used();
    return workload_of(context, make_channelizer(context, input, random_taps(taps).span(), options),
                       options.block_size);
}

Workload prepare_welch(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const WelchOptions options{.size = settings.number("size", 1024),
                               .hop = settings.number("hop", 0),
                               .block_size = settings.number("block", long_call)};
    settings.require_all_used();
    return workload_of(context, make_welch(context, input, options), options.block_size);
}

Workload prepare_shift(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t block_size = settings.number("block", long_call);
    settings.require_all_used();
    return workload_of(context, AnyChain(context, input).shift(0.12).build({block_size}), block_size);
}

}  // namespace

std::vector<Entry> entries() {
    return {
        {"fir",
         "taps, type, tap-type (real, complex), method (auto, direct, overlap-save, partitioned), decimate, channels, "
         "layout (interleaved, planar), filters, fft-size, block",
         {"fir:taps=16", "fir:taps=48", "fir:taps=255", "fir:taps=256", "fir:taps=257", "fir:taps=257,type=f32",
          "fir:taps=257,type=cu8", "fir:taps=257,filters=4,layout=planar", "fir:taps=4096", "fir:taps=65536",
          "fir:taps=128,type=ci16,decimate=16", "fir:taps=803,decimate=16", "fir:taps=264685,type=f32,block=256"},
         prepare_fir,
         fir::self_test_tasks},
        {"fft",
         "size, rows (for two dimensions), type, batch, window (no, yes), detect (none, magnitude, power, db)",
         {"fft:size=16", "fft:size=1024", "fft:size=1024,window=yes,detect=db", "fft:size=1024,type=f32",
          "fft:size=1024,type=cf64", "fft:size=1000", "fft:size=1009", "fft:size=4194304", "fft:size=512,rows=512"},
         prepare_fft,
         fft::self_test_tasks},
        {"resample",
         "up, down, taps, type, block",
         {"resample:up=3,down=2", "resample:up=160,down=147"},
         prepare_resampler,
         multirate::resampler_tasks},
        {"down-convert",
         "decimate, taps, frequencies (how many), type, block",
         {"down-convert:type=ci16"},
         prepare_down_converter,
         multirate::down_converter_tasks},
        {"channelize",
         "channels, decimate, taps, layout, type, block",
         {"channelize:channels=64", "channelize:channels=1024"},
         prepare_channelizer,
         multirate::channelizer_tasks},
        {"welch", "size, hop, type, block", {"welch:size=1024"}, prepare_welch, spectrum::self_test_tasks},
        {"shift", "type, block", {}, prepare_shift, pipeline::self_test_tasks},
        {"ldpc",
         "graph, lifting, sent (bits of each codeword), iterations, blocks",
         {"ldpc", "ldpc:sent=9600"},
         prepare_ldpc,
         nr::core::ldpc_tasks},
        {"pdsch", "scs, blocks (resource blocks), mcs, snr (dB)", {"pdsch"}, prepare_pdsch, nr::core::receiver_tasks},
    };
}

std::vector<dispatch::Task> self_test_tasks() {
    std::vector<dispatch::Task> all;
    for (const Entry& entry : entries()) {
        std::ranges::move(entry.self_test_tasks(), std::back_inserter(all));
    }
    return all;
}

}  // namespace clsignal::catalogue
