// The `fir` problems.
#include <memory>

#include "run/streams.hpp"
#include "tool/failure.hpp"

namespace bench {
namespace {

struct Settings {
    std::size_t taps;
    bool complex_taps;
    std::size_t filters;
    std::size_t fft_size;
    clsignal::FirOptions options;
};

template <class In, class Out, class Tap>
Workload prepare_typed(const clsignal::Context& context, const Settings& settings) {
    const clsignal::FirOptions& options = settings.options;
    const std::size_t samples = options.block_size * options.channels;
    const auto taps = noise<Tap>(settings.taps, 1);
    if (settings.filters == 1 && settings.fft_size == 0) {
        return stream_workload<In, Out>(context, std::make_shared<clsignal::Fir<In, Out>>(context, taps, options),
                                        samples);
    }
    const std::vector<std::span<const Tap>> bank(settings.filters, taps);
    const clsignal::OverlapSaveOptions bank_options{.fft_size = settings.fft_size,
                                                    .decimation = options.decimation,
                                                    .channels = options.channels,
                                                    .layout = options.layout,
                                                    .block_size = options.block_size};
    return stream_workload<In, Out>(
        context, std::make_shared<clsignal::OverlapSave<In, Out>>(context, bank, bank_options), samples);
}

Workload prepare_fir(const clsignal::Context& context, Problem& problem) {
    const std::size_t channels = problem.number("channels", 1);
    const Settings settings{
        problem.number("taps", 257),
        problem.choice("tap-type", {"real", "complex"}) == 1,
        problem.number("filters", 1),
        problem.number("fft-size", 0),
        {.decimation = problem.number("decimate", 1),
         .method = static_cast<clsignal::FirMethod>(
             problem.choice("method", {"auto", "direct", "overlap-save", "partitioned"})),
         .channels = channels,
         .layout = static_cast<clsignal::Layout>(problem.choice("layout", {"interleaved", "planar"})),
         .block_size = problem.number("block", (1U << 22U) / channels)}};
    const tool::Format type = problem.format("type");
    problem.require_all_used();
    if (settings.options.method != clsignal::FirMethod::automatic &&
        settings.options.method != clsignal::FirMethod::overlap_save &&
        (settings.filters > 1 || settings.fft_size > 0)) {
        tool::wrong_usage("filters and fft-size belong to overlap-save, not to another method");
    }
    const auto typed = [&]<class In>(std::type_identity<In>) {
        return settings.complex_taps ? prepare_typed<In, tool::ComplexFor<In>, clsignal::cf32>(context, settings)
                                     : prepare_typed<In, clsignal::Computed<In>, float>(context, settings);
    };
    return std::visit(typed, type);
}

}  // namespace

Operator fir_operator() {
    return {
        "fir",
        "taps, type, tap-type (real, complex), method (auto, direct, overlap-save, partitioned), decimate, channels, "
        "layout (interleaved, planar), filters, fft-size, block",
        {"fir:taps=16", "fir:taps=48", "fir:taps=255", "fir:taps=256", "fir:taps=257", "fir:taps=257,type=f32",
         "fir:taps=257,type=cu8", "fir:taps=257,filters=4,layout=planar", "fir:taps=4096", "fir:taps=65536",
         "fir:taps=128,type=ci16,decimate=16", "fir:taps=803,decimate=16", "fir:taps=264685,type=f32,block=256"},
        prepare_fir};
}

}  // namespace bench
