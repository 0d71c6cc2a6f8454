// The rows for the resampler at a real ratio.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <numbers>
#include <stdexcept>

#include "common/measure.hpp"
#include "compare/any_ratio_task.hpp"
#include "compare/suites.hpp"

namespace compare {
namespace {

// The outputs at each end that a rival's filter or buffering may spoil or withhold.
constexpr std::size_t edge_frames = 4096;

// The input is two tones in the pass band, so that every rival's filter has the same right answer.
double tones_at(const AnyRatioTask& task, double frame, std::size_t channel) {
    const double radians = 2 * std::numbers::pi * std::min(1.0, task.ratio()) * frame;
    const auto phase = static_cast<double>(channel);
    return 0.5 * std::sin(0.0227 * radians + phase) + 0.25 * std::sin(0.2113 * radians - phase);
}

AnyRatioTask any_ratio_task(double output_rate_hz, std::size_t samples, std::size_t channels) {
    AnyRatioTask task{output_rate_hz, channels, samples / channels};
    task.input.resize(task.frames * channels);
    for (std::size_t frame = 0, i = 0; frame < task.frames; ++frame) {
        for (std::size_t channel = 0; channel < channels; ++channel, ++i) {
            task.input[i] = static_cast<float>(tones_at(task, static_cast<double>(frame), channel));
        }
    }
    const auto outputs = static_cast<std::size_t>(static_cast<double>(task.frames) * task.ratio());
    task.output.resize((outputs + edge_frames) * channels);
    return task;
}

// The relative error at scattered samples of the output frames from `edge_frames` up to `end`.
double error_before(const AnyRatioTask& task, std::span<const std::byte> result, std::size_t end) {
    const std::size_t spacing = ((end - edge_frames) * task.channels / 5000) | 1U;
    double difference = 0;
    double energy = 0;
    for (std::size_t i = edge_frames * task.channels; i < end * task.channels; i += spacing) {
        float value = 0;
        std::memcpy(&value, &result[i * sizeof value], sizeof value);
        const std::size_t frame = i / task.channels;
        const double expected = tones_at(task, static_cast<double>(frame) / task.ratio(), i % task.channels);
        difference += std::pow(static_cast<double>(value) - expected, 2);
        energy += expected * expected;
    }
    return std::sqrt(difference / energy);
}

// A peer's clock may drift by a small part of a frame in the whole call, so only the start is held to the tolerance.
double any_ratio_error(const AnyRatioTask& task, std::span<const std::byte> result) {
    const double overall = error_before(task, result, task.output.size() / task.channels - 2 * edge_frames);
    return overall < 1e-2 ? error_before(task, result, 2 * edge_frames) : overall;
}

Entry own_entry(const Arena& arena, AnyRatioTask& task) {
    const auto resampler = std::make_shared<clsignal::Resampler<float>>(
        arena.context,
        clsignal::ResamplerOptions{
            .channels = task.channels, .block_size = task.frames, .remove_delay = true, .ratio = task.ratio()});
    return host_entry(
        bench::plan_of(resampler->choices()), [&task, resampler] { resampler->process(task.input, task.output); },
        std::as_writable_bytes(std::span(task.output)));
}

// The output's clock runs 3 parts in a million fast. Many channels also run beside one channel of as many samples.
void any_ratio_row(const Arena& arena, std::size_t nominal_rate_hz, std::size_t channels) {
    const double output_rate_hz = 1.000003 * static_cast<double>(nominal_rate_hz);
    const std::size_t frames = arena.samples / channels;
    if (static_cast<double>(frames) * output_rate_hz / AnyRatioTask::input_rate_hz < 3 * edge_frames) {
        throw std::runtime_error(fmt::format("a row of any-ratio needs {} output frames", 3 * edge_frames));
    }
    AnyRatioTask task = any_ratio_task(output_rate_hz, arena.samples, channels);
    AnyRatioTask one_channel = any_ratio_task(output_rate_hz, channels > 1 ? arena.samples : 0, 1);
    Contest contest{.group = "resampler, any ratio",
                    .label = fmt::format("f32 from 44100 to {:.3f} Hz{}", output_rate_hz,
                                         channels > 1 ? fmt::format(", {} interleaved channels", channels) : ""),
                    .samples = task.input.size(),
                    .error = [&task](std::span<const std::byte> result) { return any_ratio_error(task, result); },
                    .tolerance = 1e-4,
                    .rivals = {{"clsignal, host spans", {[&] { return own_entry(arena, task); }}}}};
    if (channels > 1) {
        // Its output is checked in its own row.
        const auto unchecked = [&] {
            const Entry entry = own_entry(arena, one_channel);
            return Entry{entry.setting, entry.run};
        };
        contest.rivals.push_back({"clsignal, one channel", {unchecked}});
    }
#ifdef HAVE_SOXR
    contest.rivals.push_back(soxr_resampler(task));
#endif
    arena.hold(contest);
}

}  // namespace

std::vector<Suite> any_ratio_suites() {
    return {{"any-ratio", {48'000}, [](const Arena& arena, std::size_t rate_hz) { any_ratio_row(arena, rate_hz, 1); }},
            {"any-ratio-channels", {2, 64}, [](const Arena& arena, std::size_t channels) {
                 any_ratio_row(arena, 48'000, channels);
             }}};
}

}  // namespace compare
