#include "compare/latency.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <thread>

#include "common/measure.hpp"
#include "tool/failure.hpp"
#include "tool/json.hpp"
#include "tool/taps/taps.hpp"

namespace compare {
namespace {

constexpr std::size_t stereo = 2;
constexpr double audio_rate_hz = 48'000;

struct LatencyRequest {
    std::string device;
    std::string response;
    std::size_t taps = 264'685;
    std::size_t block_frames = 64;
    std::size_t calls = 10'000;
    bool paced = false;
    bool json = false;

    [[nodiscard]] double block_seconds() const { return static_cast<double>(block_frames) / audio_rate_hz; }
};

// The file's first channel, or else noise that decays by 60 dB over its length.
std::vector<float> impulse_response(const LatencyRequest& request) {
    std::vector<float> taps;
    if (!request.response.empty()) {
        const tool::Filter file = tool::read_taps(request.response);
        if (file.responses.empty()) {
            tool::fail("{} holds a recursive filter, and not an impulse response", request.response);
        }
        for (const std::complex<double> tap : file.responses.front()) {
            taps.push_back(static_cast<float>(tap.real()));
        }
        return taps;
    }
    for (const float value : bench::noise<float>(request.taps, 1)) {
        const double fraction = static_cast<double>(taps.size()) / static_cast<double>(request.taps);
        taps.push_back(value * static_cast<float>(std::pow(1e-3, fraction)));
    }
    return taps;
}

// The relative error against the direct sum in double precision, at scattered samples of both channels.
double stereo_error(const std::vector<float>& taps, std::span<const float> input, std::span<const float> output) {
    const std::size_t spacing = (output.size() / 200) | 1U;
    double difference = 0;
    double energy = 0;
    for (std::size_t n = 0; n < output.size(); n += spacing) {
        double sum = 0;
        for (std::size_t k = 0; k < taps.size() && k * stereo <= n; ++k) {
            sum += static_cast<double>(taps[k]) * input[n - k * stereo];
        }
        difference += (sum - output[n]) * (sum - output[n]);
        energy += sum * sum;
    }
    return energy > 0 ? std::sqrt(difference / energy) : std::sqrt(difference);
}

// Returns the seconds of every call, the first included. Like an audio driver, the loop reuses one pair of buffers.
std::vector<double> time_each_call(const LatencyRequest& request, clsignal::Fir<float>& filter,
                                   std::span<const float> input, std::span<float> output) {
    using Clock = std::chrono::steady_clock;
    const std::size_t block = stereo * request.block_frames;
    const auto period = std::chrono::round<Clock::duration>(std::chrono::duration<double>(request.block_seconds()));
    clsignal::AlignedVector<float> block_in(block);
    clsignal::AlignedVector<float> block_out(block);
    std::vector<double> seconds(request.calls);
    Clock::time_point due = Clock::now();
    for (std::size_t call = 0; call < request.calls; ++call) {
        if (request.paced) {
            due += period;
            std::this_thread::sleep_until(due);
        }
        std::ranges::copy(input.subspan(call * block, block), block_in.begin());
        const Clock::time_point start = Clock::now();
        filter.process(block_in, block_out);
        seconds[call] = std::chrono::duration<double>(Clock::now() - start).count();
        std::ranges::copy(block_out, &output[call * block]);
    }
    return seconds;
}

void measure_latency(const LatencyRequest& request) {
    const clsignal::Context context(request.device);
    const std::vector<float> taps = impulse_response(request);
    clsignal::Fir<float> filter(context, taps, {.channels = stereo, .block_size = request.block_frames});
    const auto input = bench::noise<float>(request.calls * request.block_frames * stereo, 2);
    std::vector<float> output(input.size());
    std::vector<double> seconds = time_each_call(request, filter, input, output);
    const double error = stereo_error(taps, input, output);
    if (!(error < 1e-5)) {
        tool::fail("the filter's output is wrong: relative error {:.2g}", error);
    }

    const double first = seconds.front();
    std::ranges::sort(seconds);
    const std::vector<std::pair<const char*, double>> figures{
        {"median", seconds[seconds.size() / 2]},
        {"99.9th percentile", seconds[(seconds.size() * 999 + 999) / 1000 - 1]},
        {"maximum", seconds.back()},
        {"first call", first}};
    const std::string plan = bench::plan_of(filter.choices());
    if (request.json) {
        tool::Json report{{"device", context.device().name},
                          {"plan", plan},
                          {"taps", taps.size()},
                          {"block_frames", request.block_frames},
                          {"block_seconds", request.block_seconds()},
                          {"error", error}};
        for (const auto& [name, time] : figures) {
            report["seconds"][name] = time;
        }
        tool::print_json(report);
        return;
    }
    fmt::print("{}: {} taps in stereo, {} calls of {} frames, {}\n", context.device().name, taps.size(), request.calls,
               request.block_frames, plan);
    fmt::print("  {:<20}{:>10.1f} us\n", "a block at 48 kHz", request.block_seconds() * 1e6);
    for (const auto& [name, time] : figures) {
        fmt::print("  {:<20}{:>10.1f} us{:>8.1f}% of a block\n", name, time * 1e6,
                   100 * time / request.block_seconds());
    }
}

}  // namespace

void add_latency_command(CLI::App& app) {
    const auto request = std::make_shared<LatencyRequest>();
    CLI::App& command = *app.add_subcommand("latency", "Times each call of a long stereo filter in short blocks");
    CLI::Option* taps =
        command.add_option("--taps", request->taps, "Taps of decaying noise")->check(CLI::Range(1, 1 << 22));
    command.add_option("--response", request->response, "Take the taps from a file's first channel")
        ->type_name("FILE")
        ->excludes(taps);
    command.add_option("--block", request->block_frames, "Frames per call")->check(CLI::Range(1, 1 << 13));
    command.add_option("--calls", request->calls, "Timed calls")->check(CLI::Range(1, 1 << 20));
    command.add_flag("--paced", request->paced, "Sleep between calls, so that the blocks come at 48 kHz");
    command.add_flag("--json", request->json, "Print JSON");
    tool::add_device_option(command, request->device);
    command.callback([request] { measure_latency(*request); });
}

}  // namespace compare
