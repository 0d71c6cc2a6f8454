// `clsignal spectrum`.
#include <cmath>
#include <memory>

#include "tool/commands.hpp"
#include "tool/context_choice.hpp"
#include "tool/endpoints.hpp"
#include "tool/pictures.hpp"
#include "tool/pump.hpp"
#include "tool/text.hpp"

namespace tool {
namespace {

struct SpectrumRequest {
    Input input;
    std::string output;
    std::size_t size = 0;
};

void write_table(OutputFile& file, const Spectrogram& spectrogram) {
    std::string text = spectrogram.signal.rate_hz ? "frequency_hz" : "cycles_per_sample";
    for (std::size_t channel = 0; channel < spectrogram.channels.size(); ++channel) {
        text += spectrogram.channels.size() == 1 ? ",power_db" : fmt::format(",power_db_{}", channel);
    }
    for (std::size_t bin = 0; bin < spectrogram.channels.front().size(); ++bin) {
        text += fmt::format("\n{}", spectrogram.frequency(static_cast<double>(bin)));
        for (const std::vector<double>& powers : spectrogram.channels) {
            text += fmt::format(",{:.5f}", 10 * std::log10(powers[bin]));
        }
    }
    file.write(text + '\n');
    file.commit();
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

    Analysis analysis(context_for(request.input.device, reader.description(), 2), reader.description(), request.size);
    read_all(reader, block_for(reader), [&](std::span<const std::byte> block) { analysis.add(block); });
    const Spectrogram spectrogram = analysis.finish();
    if (spectrogram.rows.empty()) {
        fail("{} has {} samples, fewer than the {} of one transform{}", reader.name(), spectrogram.frames,
             spectrogram.size, spectrogram.frames > 1 ? "; give a smaller --size" : "");
    }
    if (!std::isfinite(spectrogram.mean().front())) {
        notify("{} holds values that are huge or not numbers; is its format right?", reader.name());
    }
    if (table) {
        write_table(*file, spectrogram);
    } else {
        draw_spectrum(*picture, reader.name(), spectrogram);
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
    command->add_option("--size", request->size, "Samples in each transform; 1024 by default")
        ->check(CLI::Range(2, 1 << 22));
    command->callback([request] { run_spectrum(*request); });
}

}  // namespace tool
