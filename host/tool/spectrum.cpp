// `clsignal spectrum`.
#include <cmath>
#include <memory>

#include "tool/commands.hpp"
#include "tool/context_choice.hpp"
#include "tool/endpoints.hpp"
#include "tool/pictures.hpp"
#include "tool/pump.hpp"
#include "tool/tables/names.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

struct SpectrumRequest {
    Input input;
    std::string output;
    std::size_t size = 0;
    View view;
};

void write_table(OutputFile& file, const Spectrogram& spectrogram) {
    std::string text = spectrogram.signal.rate_hz ? "frequency_hz" : "cycles_per_sample";
    for (std::size_t channel = 0; channel < spectrogram.channels.size(); ++channel) {
        const std::vector<std::string>& names = spectrogram.signal.channel_names;
        const std::string name = names.empty() ? std::to_string(channel) : names[channel];
        text += ',' + as_text_cell(spectrogram.channels.size() == 1 ? "power_db" : "power_db_" + name);
    }
    for (std::size_t bin = 0; bin < spectrogram.channels.front().size(); ++bin) {
        const double frequency = spectrogram.frequency(static_cast<double>(bin));
        if (frequency < spectrogram.shown.low || frequency > spectrogram.shown.high) {
            continue;
        }
        text += fmt::format("\n{}", frequency);
        for (const std::vector<double>& powers : spectrogram.channels) {
            text += fmt::format(",{:.5f}", 10 * std::log10(powers[bin]));
        }
    }
    file.write(text + '\n');
    file.commit();
}

Spectrogram analyse(const SpectrumRequest& request, Reader& reader) {
    const Description& signal = reader.description();
    const std::size_t size = request.size > 0 ? request.size : size_for(signal, request.view);
    Analysis analysis(context_for(request.input.device, signal, 2), signal, size, request.view);
    if (request.view.seconds) {
        reader.stop_after(frames_shown(signal, request.view).second);
    }
    read_all(reader, block_for(reader), [&](std::span<const std::byte> block) { analysis.add(block); });
    return analysis.finish();
}

void run_spectrum(const SpectrumRequest& request) {
    Reader reader = request.input.open();
    reader.require_distinct_from(request.output);
    const std::string lower = lower_case(request.output);
    const bool table = lower == "-" || lower.ends_with(".csv");
    if (!table && !lower.ends_with(".png") && !lower.ends_with(".svg")) {
        wrong_usage("OUT must end in .png, .svg or .csv, and {} does not", request.output);
    }
    const auto file = table ? std::make_unique<OutputFile>(request.output) : nullptr;
    const auto picture = table ? nullptr : open_picture(request.output);

    const Spectrogram spectrogram = analyse(request, reader);
    if (spectrogram.frames < spectrogram.size) {
        fail("{} has {} samples{}, fewer than the {} of one transform{}", reader.name(), spectrogram.frames,
             request.view.seconds ? " in that time range" : "", spectrogram.size,
             spectrogram.frames > 1 ? "; give a smaller --size" : "");
    }
    if (spectrogram.clean_segments == 0) {
        fail("{} has a NaN or an infinity in every segment of {} samples; is its format right?", reader.name(),
             spectrogram.size);
    }
    if (spectrogram.spoilt_samples > 0) {
        notify("{} has {} samples that are NaN or infinite, so {} of its {} segments are left out", reader.name(),
               spectrogram.spoilt_samples, spectrogram.spoilt_segments,
               spectrogram.spoilt_segments + spectrogram.clean_segments);
    }
    if (!std::isfinite(spectrogram.mean().front())) {
        notify("{} holds huge values; is its format right?", reader.name());
    }
    if (table) {
        write_table(*file, spectrogram);
    } else {
        draw_spectrum(*picture, reader.name(), spectrogram, request.view);
        picture->commit();
    }
}

}  // namespace

void add_spectrum_command(CLI::App& app) {
    CLI::App* command = app.add_subcommand("spectrum", "Draw a recording's spectrum above its waterfall");
    command->footer("Example: clsignal spectrum capture.cu8 capture.png --rate 2M");
    const auto request = std::make_shared<SpectrumRequest>();
    request->input.add_to(*command);
    command->add_option("OUT", request->output, "A .png or .svg picture, or the mean spectrum as .csv or on -")
        ->required();
    command
        ->add_option("--size", request->size,
                     "Samples in each transform; 1024 by default, or more for a narrow or logarithmic view")
        ->check(CLI::Range(2, 1 << 22));
    request->view.add_to(*command);
    command->callback([request] { run_spectrum(*request); });
}

}  // namespace tool
