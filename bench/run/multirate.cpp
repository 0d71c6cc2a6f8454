// The `resample`, `down-convert`, `channelize` and `welch` problems.
#include "run/streams.hpp"

namespace bench {
namespace {

constexpr std::size_t usual_block = 1 << 22;

template <template <class> class Stream, template <class> class Out, class Options, class... Taps>
Workload typed(const clsignal::Context& context, Problem& problem, Options options, const Taps&... taps) {
    options.block_size = problem.number("block", usual_block);
    const tool::Format type = problem.format("type");
    problem.require_all_used();
    const auto make = [&]<class In>(std::type_identity<In>) {
        return stream_workload<In, Out<In>>(context, std::make_shared<Stream<In>>(context, taps..., options),
                                            options.block_size);
    };
    return std::visit(make, type);
}

Workload resample(const clsignal::Context& context, Problem& problem) {
    const clsignal::ResamplerOptions options{.up = problem.number("up", 3), .down = problem.number("down", 2)};
    const auto taps = noise<float>(problem.number("taps", 20 * std::max(options.up, options.down) + 1), 1);
    return typed<clsignal::Resampler, clsignal::Computed>(context, problem, options, taps);
}

Workload down_convert(const clsignal::Context& context, Problem& problem) {
    const clsignal::DownConverterOptions options{.decimation = problem.number("decimate", 16),
                                                 .frequencies = std::vector(problem.number("frequencies", 1), 0.12)};
    return typed<clsignal::DownConverter, tool::ComplexFor>(context, problem, options,
                                                            noise<float>(problem.number("taps", 128), 1));
}

Workload channelize(const clsignal::Context& context, Problem& problem) {
    const std::size_t channels = problem.number("channels", 64);
    const clsignal::ChannelizerOptions options{
        .channels = channels,
        .decimation = problem.number("decimate", channels),
        .layout = static_cast<clsignal::Layout>(problem.choice("layout", {"interleaved", "planar"}))};
    return typed<clsignal::Channelizer, tool::ComplexFor>(context, problem, options,
                                                          noise<float>(problem.number("taps", 12 * channels), 1));
}

Workload welch(const clsignal::Context& context, Problem& problem) {
    const std::size_t size = problem.number("size", 1024);
    return typed<clsignal::Welch, tool::RealFor>(context, problem,
                                                 clsignal::WelchOptions{.size = size, .hop = problem.number("hop", 0)});
}

}  // namespace

std::vector<Operator> multirate_operators() {
    return {{"resample", "up, down, taps, type, block", {"resample:up=3,down=2", "resample:up=160,down=147"}, resample},
            {"down-convert",
             "decimate, taps, frequencies (how many), type, block",
             {"down-convert:type=ci16"},
             down_convert},
            {"channelize",
             "channels, decimate, taps, layout, type, block",
             {"channelize:channels=64", "channelize:channels=1024"},
             channelize},
            {"welch", "size, hop, type, block", {"welch:size=1024"}, welch}};
}

}  // namespace bench
