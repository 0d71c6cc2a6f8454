// `clsignal channelize`.
#include <memory>

#include "clsignal/clsignal.hpp"
#include "tool/commands.hpp"
#include "tool/context_choice.hpp"
#include "tool/pump.hpp"
#include "tool/tap_options.hpp"

namespace tool {
namespace {

struct ChannelizeRequest {
    Endpoints endpoints;
    std::size_t channels = 0;
    std::optional<std::size_t> decimation;
    std::optional<std::string> taps;
    bool full = false;
};

template <class In>
void channelize_as(const ChannelizeRequest& request, Reader& reader, const std::vector<double>& taps) {
    using Out = ComplexFor<In>;
    const Mapping mapping{1, request.decimation.value_or(request.channels)};
    Description output = mapped<Out>(reader.description(), mapping, taps.size());
    output.channels = request.channels;
    Writer writer(request.endpoints.output, request.endpoints.output_format, output, mapping);
    const std::size_t block =
        block_for(reader, static_cast<double>(request.channels) / static_cast<double>(mapping.down));
    // An output frame takes one FFT, and as long as a sample of an FFT for every 100 taps.
    const double frame_effort = static_cast<double>(request.channels) + static_cast<double>(taps.size()) / 100;
    const double effort = frame_effort / static_cast<double>(mapping.down);
    const clsignal::Context context = context_for(request.endpoints.device, reader.description(), effort);
    auto pipeline = clsignal::chain<In>(context)
                        .channelize(taps, {.channels = request.channels, .decimation = mapping.down})
                        .build({block});
    clsignal::Ring ring(pipeline, [&](std::span<const Out> frames) { writer.write(parts_of(frames)); });
    pump(reader, ring);
    if (request.full) {
        ring.flush();
    }
    writer.commit();
}

void run_channelize(const ChannelizeRequest& request) {
    Reader reader = request.endpoints.open_input();
    require_one_channel(reader, "channelize");
    // Neighbouring channels cross over at half amplitude (-6 dB).
    const std::vector<double> taps =
        request.taps ? read_real_taps(*request.taps, reader, request.endpoints)
                     : clsignal::kaiser_lowpass<double>(0.5 / static_cast<double>(request.channels));
    std::visit([&]<class In>(std::type_identity<In>) { channelize_as<In>(request, reader, taps); }, reader.format());
}

}  // namespace

void add_channelize_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("channelize", "Split a recording into equally spaced channels");
    command->footer(
        "Channel k is centred on k/M of the rate, and OUT holds frames of M samples.\n"
        "Example: clsignal channelize capture.cu8 channels.npy --channels 16");
    const auto request = std::make_shared<ChannelizeRequest>();
    request->endpoints.add_both_to(*command);
    command->add_option("--channels", request->channels, "M")->required()->check(CLI::Range(2, 1 << 16));
    command->add_option("--decimate", request->decimation, "M by default")->check(CLI::Range(1, 1 << 20));
    command->add_option("--taps", request->taps, "The low-pass filter of channel 0")->type_name("FILE");
    command->add_flag("--full", request->full, "Write the filter's tail after the input ends");
    command->callback([request] { run_channelize(*request); });
}

}  // namespace tool
