// `clsignal resample`.
#include <cmath>
#include <memory>
#include <numeric>

#include "clsignal/clsignal.hpp"
#include "tool/commands.hpp"
#include "tool/context_choice.hpp"
#include "tool/pump.hpp"
#include "tool/tap_options.hpp"

namespace tool {
namespace {

constexpr std::size_t largest_term = 1 << 16;

struct ResampleRequest {
    Endpoints endpoints;
    std::size_t up = 1;
    std::size_t down = 1;
    std::optional<std::string> to, taps;
};

// The first convergent of the ratio's continued fraction that is exact to rounding.
Mapping ratio_of(double to_hz, double from_hz) {
    constexpr double most = 30'000;  // Beyond it, the filter would have too many taps.
    std::array<double, 2> up{1, 0};
    std::array<double, 2> down{0, 1};
    for (double rest = to_hz / from_hz;
         std::abs(up[0] * from_hz - down[0] * to_hz) > 1e-12 * up[0] * from_hz || down[0] == 0 || up[0] == 0;) {
        const double whole = std::floor(rest + 1e-7);
        up = {whole * up[0] + up[1], up[0]};
        down = {whole * down[0] + down[1], down[0]};
        rest = 1 / (rest - whole);
        if (!(up[0] <= most && down[0] <= most && whole >= 0)) {
            wrong_usage("--to is {} Hz, but its ratio to {} Hz must be a fraction whose terms are at most {}", to_hz,
                        from_hz, most);
        }
    }
    return {static_cast<std::size_t>(up[0]), static_cast<std::size_t>(down[0])};
}

// Returns taps with a gain of `up`, or no taps to select the default design, which is SciPy's.
std::vector<double> taps_for(const ResampleRequest& request, const Reader& reader, const Mapping& ratio) {
    std::vector<double> taps;
    if (request.taps) {
        taps = read_real_taps(*request.taps, reader, request.endpoints, ratio.up);
    } else if (request.to && ratio.up != ratio.down) {
        const double nyquist = 0.5 / static_cast<double>(std::max(ratio.up, ratio.down));
        taps = clsignal::kaiser_lowpass<double>(0.95 * nyquist, {.transition = 0.1 * nyquist, .attenuation_db = 102});
    }
    for (double& tap : taps) {
        tap *= static_cast<double>(ratio.up);
    }
    return taps;
}

template <class In>
void resample_as(const ResampleRequest& request, Reader& reader, const Mapping& ratio,
                 const std::vector<double>& taps) {
    using Out = clsignal::Computed<In>;
    const std::size_t channels = reader.description().channels;
    Writer writer(request.endpoints.output, request.endpoints.output_format,
                  mapped<Out>(reader.description(), ratio, 1), ratio);
    // An output takes as long as a sample of an FFT for every 100 taps of its phase.
    const double outputs_per_input = static_cast<double>(ratio.up) / static_cast<double>(ratio.down);
    const double effort = outputs_per_input + static_cast<double>(taps.size()) / static_cast<double>(100 * ratio.down);
    const clsignal::Context context = context_for(request.endpoints.device, reader.description(), effort);
    const auto start = clsignal::chain<In>(context, {channels});
    const clsignal::ResamplerOptions options{.up = ratio.up, .down = ratio.down, .remove_delay = true};
    auto pipeline = (taps.empty() ? start.resample(options) : start.resample(taps, options))
                        .build({block_for(reader, outputs_per_input)});
    std::uint64_t left = UINT64_MAX;
    const auto write = [&](std::span<const Out> samples) {
        samples = samples.first(std::min<std::uint64_t>(samples.size(), left));
        writer.write(parts_of(samples));
        left -= samples.size();
    };
    clsignal::Ring ring(pipeline, write);
    pump(reader, ring);
    // The output has the input's duration: the tail is truncated, or padded if the filter is very short.
    left = (reader.frames_read() * ratio.up + ratio.down - 1) / ratio.down * channels - (UINT64_MAX - left);
    ring.flush();
    write(std::vector<Out>(left));
    writer.commit();
}

void run_resample(const ResampleRequest& request) {
    Reader reader = request.endpoints.open_input();
    const std::size_t common = std::gcd(request.up, request.down);
    const Mapping ratio = request.to ? ratio_of(parse_hz(*request.to, "--to"), rate_of(reader))
                                     : Mapping{request.up / common, request.down / common};
    if (std::max(ratio.up, ratio.down) > largest_term) {
        wrong_usage("--up and --down are {} and {} in their lowest terms, but the limit is {}", ratio.up, ratio.down,
                    largest_term);
    }
    const std::vector<double> taps = taps_for(request, reader, ratio);
    std::visit([&]<class In>(std::type_identity<In>) { resample_as<In>(request, reader, ratio, taps); },
               reader.format());
}

}  // namespace

void add_resample_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("resample", "Change a recording's rate, with no delay");
    command->footer("Example: clsignal resample speech.wav out.wav --to 48k");
    const auto request = std::make_shared<ResampleRequest>();
    request->endpoints.add_both_to(*command);
    CLI::Option_group* ratio = command->add_option_group("Ratio");
    ratio->require_option(1, 2);
    CLI::Option* to = ratio->add_option("--to", request->to, "The new rate")->type_name("HZ");
    ratio->add_option("--up", request->up, "As scipy.signal.resample_poly's")
        ->check(CLI::Range(1, 1 << 30))
        ->excludes(to);
    ratio->add_option("--down", request->down, "Likewise")->check(CLI::Range(1, 1 << 30))->excludes(to);
    command->add_option("--taps", request->taps, "The filter at the upsampled rate, with a gain of one")
        ->type_name("FILE")
        ->excludes(to);
    command->callback([request] { run_resample(*request); });
}

}  // namespace tool
