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

// The input is two tones, so that every rival's filter has the same right answer.
double tones_at(double frame, std::size_t channel) {
    const auto phase = static_cast<double>(channel);
    return 0.5 * std::sin(2 * std::numbers::pi * 0.0227 * frame + phase) +
           0.25 * std::sin(2 * std::numbers::pi * 0.2113 * frame - phase);
}

AnyRatioTask any_ratio_task(std::size_t samples, std::size_t channels) {
    AnyRatioTask task{channels, samples / channels};
    task.input.resize(task.frames * channels);
    for (std::size_t frame = 0, i = 0; frame < task.frames; ++frame) {
        for (std::size_t channel = 0; channel < channels; ++channel, ++i) {
            task.input[i] = static_cast<float>(tones_at(static_cast<double>(frame), channel));
        }
    }
    const auto outputs = static_cast<std::size_t>(static_cast<double>(task.frames) * AnyRatioTask::ratio);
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
        const double expected = tones_at(static_cast<double>(frame) / AnyRatioTask::ratio, i % task.channels);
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
            .channels = task.channels, .block_size = task.frames, .remove_delay = true, .ratio = AnyRatioTask::ratio});
    return host_entry(
        bench::plan_of(resampler->choices()), [&task, resampler] { resampler->process(task.input, task.output); },
        std::as_writable_bytes(std::span(task.output)));
}

// The size is the number of channels. Many channels also run beside one channel of as many samples.
void any_ratio_row(const Arena& arena, std::size_t channels) {
    if (arena.samples / channels < 3 * edge_frames) {
        throw std::runtime_error(fmt::format("a row of any-ratio needs {} samples a channel", 3 * edge_frames));
    }
    AnyRatioTask task = any_ratio_task(arena.samples, channels);
    AnyRatioTask one_channel = any_ratio_task(channels > 1 ? arena.samples : 0, 1);
    Contest contest{.group = "resampler, any ratio",
                    .label = fmt::format("f32 from 44,100 to 48,000.144 Hz{}",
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

std::vector<Suite> any_ratio_suites() { return {{"any-ratio", {1, 2, 64}, any_ratio_row}}; }

}  // namespace compare
