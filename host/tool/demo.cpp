// `clsignal demo`: a weak tone beside a strong interferer, filtered and checked.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <memory>
#include <numbers>
#include <random>

#include "clsignal/clsignal.hpp"
#include "tool/command.hpp"
#include "tool/commands.hpp"
#include "tool/output_file.hpp"
#include "tool/pictures.hpp"

namespace tool {
namespace {

using clsignal::cf32;
using clsignal::cf64;

constexpr double demo_rate_hz = 2e6;
constexpr double cutoff_hz = 300e3;
constexpr std::size_t demo_length = 1 << 22;

struct Tone {
    double hz;
    double amplitude;

    [[nodiscard]] cf64 at(std::size_t n) const {
        return std::polar(amplitude, 2 * std::numbers::pi * std::fmod(hz / demo_rate_hz * static_cast<double>(n), 1));
    }
};

constexpr Tone wanted_tone{100e3, 0.03};
constexpr Tone interferer{450e3, 0.9};

struct DemoRequest {
    std::string device;
    std::string folder;
};

// The tone's gain in decibels, measured over whole cycles of both tones and after the filter's transient.
double gain_db(const Tone& tone, std::span<const cf32> output) {
    constexpr std::size_t start = 4000;
    constexpr std::size_t count = 100'000;
    cf64 sum;
    for (std::size_t n = start; n < start + count; ++n) {
        sum += cf64(output[n]) / tone.at(n);
    }
    return 20 * std::log10(std::abs(sum) / count);
}

double error_against_direct_sum(std::span<const float> taps, std::span<const cf32> input,
                                std::span<const cf32> output) {
    constexpr std::size_t spacing = 997;
    double difference = 0;
    double energy = 0;
    for (std::size_t n = 0; n < output.size(); n += spacing) {
        cf64 sum;
        for (std::size_t k = 0; k < taps.size() && k <= n; ++k) {
            sum += static_cast<double>(taps[k]) * cf64(input[n - k]);
        }
        difference += std::norm(sum - cf64(output[n]));
        energy += std::norm(cf64(input[n]));
    }
    return std::sqrt(difference / energy);
}

void save(const std::filesystem::path& path, std::span<const std::byte> bytes) {
    OutputFile file(path.string());
    file.write(bytes);
    file.commit();
    fmt::print("wrote     {}\n", path.string());
}

void draw(const clsignal::Context& context, const std::filesystem::path& path, std::span<const float> taps,
          std::span<const cf32> input, std::span<const cf32> output) {
    const auto spectrogram = [&](std::span<const cf32> samples) {
        Analysis analysis(
            context,
            {.encoding = Encoding::of(std::type_identity<cf32>{}), .rate_hz = demo_rate_hz, .frames = demo_length},
            1024);
        analysis.add(std::as_bytes(samples));
        return analysis.finish();
    };
    const std::unique_ptr<Canvas> picture = open_picture(path.string());
    draw_filter(*picture, "A weak tone beside a strong interferer", {Filter{{Taps(taps.begin(), taps.end())}}},
                spectrogram(input), spectrogram(output));
    picture->commit();
    fmt::print("picture   {}\n", path.string());
}

void run_demo(const DemoRequest& request) {
    const clsignal::Context context(request.device);
    const std::vector<float> taps = clsignal::kaiser_lowpass(cutoff_hz / demo_rate_hz);
    clsignal::Fir<cf32> fir(context, taps, {.block_size = demo_length});
    fmt::print("device    {} ({})\nmethod    {}\n", context.device().name, context.device().platform, fir.describe());
    fmt::print("signal    a tone at {} kHz and an interferer {:.0f} dB stronger at {} kHz, at {} MS/s\n",
               wanted_tone.hz / 1e3, 20 * std::log10(interferer.amplitude / wanted_tone.amplitude), interferer.hz / 1e3,
               demo_rate_hz / 1e6);

    clsignal::AlignedVector<cf32> input(demo_length);
    clsignal::AlignedVector<cf32> output(demo_length);
    std::minstd_rand random(1);
    std::uniform_real_distribution<double> hiss(-3e-3, 3e-3);
    for (std::size_t n = 0; n < demo_length; ++n) {
        input[n] = cf32(wanted_tone.at(n) + interferer.at(n) + cf64(hiss(random), hiss(random)));
    }
    std::vector<std::chrono::duration<double>> times;
    while (times.size() < 5) {
        fir.reset();
        const auto start = std::chrono::steady_clock::now();
        fir.process(input, output);
        times.emplace_back(std::chrono::steady_clock::now() - start);
    }
    std::ranges::sort(times);

    const double tone_db = gain_db(wanted_tone, output);
    const double interferer_db = gain_db(interferer, output);
    const double error = error_against_direct_sum(taps, input, output);
    fmt::print("filter    low-pass at {} kHz: the tone {:+.3f} dB, the interferer {:+.1f} dB\n", cutoff_hz / 1e3,
               tone_db, interferer_db);
    fmt::print("rate      {:.0f} MS/s from host memory to host memory\n", demo_length / times[2].count() / 1e6);
    if (!(std::abs(tone_db) < 0.01 && interferer_db < -80 && error < 2e-6)) {
        fail("the result is wrong: it differs from a direct sum by {:.1e} of the input", error);
    }
    fmt::print("check     passed: within {:.1e} of a direct sum in double precision\n", error);

    const std::filesystem::path folder(request.folder);
    if (!request.folder.empty()) {
        std::filesystem::create_directories(folder);
        save(folder / "input.cf32", std::as_bytes(std::span(input)));
        save(folder / "taps.f32", std::as_bytes(std::span(taps)));
        save(folder / "output.cf32", std::as_bytes(std::span(output)));
    }
    draw(context, folder / "clsignal-demo.png", taps, input, output);
}

}  // namespace

void add_demo_command(CLI::App& app) {
    CLI::App* command =
        app.add_subcommand("demo", "Filter an interferer out of a made-up signal, and check the result");
    command->footer("Example: clsignal demo --out demo");
    const auto request = std::make_shared<DemoRequest>();
    command->add_option("--out", request->folder,
                        "A folder for the picture, which then also gets the input, taps and output");
    add_device_option(*command, request->device);
    command->callback([request] { run_demo(*request); });
}

}  // namespace tool
