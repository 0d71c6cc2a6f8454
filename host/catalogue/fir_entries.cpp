// The catalogue's entries for host/fir/.
#include "catalogue/entries.hpp"
#include "catalogue/workloads.hpp"
#include "families/fir.hpp"
#include "math/integers.hpp"

namespace clsignal::catalogue {
namespace {

FirMethod fir_method_from(Settings& settings) {
    return static_cast<FirMethod>(settings.choice("method", {"auto", "direct", "overlap-save", "partitioned"}));
}

Workload prepare_fir(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t tap_count = settings.number("taps", 257);
    const bool complex_taps = settings.choice("tap-type", {"real", "complex"}) == 1;
    const std::size_t filters = settings.number("filters", 1);
    const std::size_t fft_size = settings.number("fft-size", 0);
    const std::size_t channels = settings.number("channels", 1);
    const FirOptions options{.decimation = settings.number("decimate", 1),
                             .method = fir_method_from(settings),
                             .channels = channels,
                             .layout = layout_from(settings),
                             .block_size = usual_frames_from(settings, channels)};
    settings.require_all_used();

    const dispatch::Samples taps = random_taps(tap_count, complex_taps ? SampleType::cf32 : SampleType::f32);
    const SampleType output = complex_taps ? complex_type_of(input) : computed_type_of(input);
    const std::size_t samples = options.block_size * channels;
    if (filters == 1 && fft_size == 0) {
        return workload_of(context, make_fir(context, input, output, taps.span(), options), samples);
    }
    const OverlapSaveOptions bank_options{.fft_size = fft_size,
                                          .decimation = options.decimation,
                                          .channels = channels,
                                          .layout = options.layout,
                                          .block_size = options.block_size,
                                          .method = options.method};
    const std::vector<AnyConstSpan> bank(filters, taps.span());
    return workload_of(context, make_overlap_save(context, input, output, bank, bank_options), samples);
}

Workload prepare_matrix_fir(const Context& context, Settings& settings) {
    const SampleType input = settings.sample_type();
    const std::size_t tap_count = settings.number("taps", 1);
    const bool complex_taps = settings.choice("tap-type", {"real", "complex"}) == 1;
    const bool diagonal = settings.choice("matrix", {"full", "diagonal"}) == 1;
    const std::size_t inputs = settings.number("inputs", 2);
    require_within("inputs", inputs, 1, stream::max_channels);
    const MatrixFirOptions options{.inputs = inputs,
                                   .outputs = settings.number("outputs", inputs),
                                   .layout = layout_from(settings),
                                   .block_size = usual_frames_from(settings, inputs),
                                   .method = fir_method_from(settings),
                                   .decimation = settings.number("decimate", 1),
                                   .diagonal = diagonal};
    settings.require_all_used();

    const std::size_t count = diagonal ? inputs : math::saturating_product(inputs, options.outputs);
    require_within("the number of filters", count, 1, stream::max_matrix_filters);
    const dispatch::Samples taps = random_taps(tap_count, complex_taps ? SampleType::cf32 : SampleType::f32);
    const SampleType output = complex_taps ? complex_type_of(input) : computed_type_of(input);
    const std::vector<AnyConstSpan> filters(count, taps.span());
    return workload_of(context, make_matrix_fir(context, input, output, filters, options), options.block_size * inputs);
}

}  // namespace

std::vector<Entry> fir_entries() {
    return {
        {"fir",
         "taps, type, tap-type (real, complex), method (auto, direct, overlap-save, partitioned), decimate, channels, "
         "layout (interleaved, planar), filters, fft-size, block",
         {"fir:taps=16", "fir:taps=48", "fir:taps=255", "fir:taps=256", "fir:taps=257", "fir:taps=257,type=f32",
          "fir:taps=257,type=cu8", "fir:taps=257,filters=4,layout=planar", "fir:taps=4096", "fir:taps=65536",
          "fir:taps=128,type=ci16,decimate=16", "fir:taps=803,decimate=16", "fir:taps=264685,type=f32,block=256"},
         prepare_fir,
         fir::self_test_tasks},
        {"matrix-fir",
         "inputs, outputs, matrix (full, diagonal), taps, type, tap-type (real, complex), method (auto, direct, "
         "overlap-save, partitioned), decimate, layout (interleaved, planar), block",
         {"matrix-fir:inputs=8,outputs=4,tap-type=complex", "matrix-fir:taps=100000,type=f32,block=256"},
         prepare_matrix_fir,
         fir::matrix_self_test_tasks},
    };
}

}  // namespace clsignal::catalogue
