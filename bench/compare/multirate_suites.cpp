// The rows for the down-converter, the resampler and the channelizer.
#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <numbers>

#include "common/measure.hpp"
#include "compare/multirate_task.hpp"
#include "compare/suites.hpp"

namespace compare {
namespace {

using clsignal::cf64;
using clsignal::ci16;

cf64 value_of(cf32 sample) { return sample; }
cf64 value_of(ci16 sample) { return cf64(sample.re, sample.im) / 32768.0; }

template <class In>
MultirateTask<In> task_for(const Arena& arena, std::size_t taps, std::size_t up, std::size_t down, std::size_t branches,
                           double frequency) {
    const auto noise = bench::noise<float>(taps, 1);
    MultirateTask<In> task{arena.samples / down * down, arena.threads, up, down, branches, frequency,
                           {noise.begin(), noise.end()}};
    task.outputs = task.samples / down * up * branches;
    task.padded_input.resize(task.samples + 2 * task.margin);
    task.output.resize(task.outputs + task.margin);
    std::ranges::copy(bench::noise<In>(task.samples, 2), task.input());
    return task;
}

// Against the definition in double precision, at scattered outputs. NaN anywhere counts.
template <class In>
double error_of(MultirateTask<In>& task, std::span<const std::byte> result) {
    const std::size_t spacing = (task.outputs / 500) | 1U;
    double difference = 0;
    double energy = 0;
    for (std::size_t i = 0; i < task.outputs && !std::isnan(difference); ++i) {
        cf32 value;
        std::memcpy(static_cast<void*>(&value), &result[i * sizeof value], sizeof value);
        if (i % spacing == 0 || i + 1 == task.outputs || std::isnan(value.real() + value.imag())) {
            const std::size_t place = i / task.branches * task.down;
            const double frequency =
                task.frequency + static_cast<double>(i % task.branches) / static_cast<double>(task.branches);
            cf64 sum;
            for (std::size_t tap = place % task.up; tap < task.taps.size() && tap <= place; tap += task.up) {
                const std::size_t n = (place - tap) / task.up;
                sum += value_of(task.input()[n]) *
                       std::polar<double>(1, -2 * std::numbers::pi * std::fmod(frequency * static_cast<double>(n), 1)) *
                       static_cast<double>(task.taps[tap]);
            }
            difference += std::norm(sum - cf64(value));
            energy += std::norm(sum);
        }
    }
    return std::sqrt(difference / energy);
}

// The library comes first from host memory to host memory.
template <class Stream, class In, class Options>
Contest contest_for(const Arena& arena, MultirateTask<In>& task, const Options& options, const std::string& group,
                    const std::string& label) {
    const auto make = [&arena, &task, options] { return std::make_shared<Stream>(arena.context, task.taps, options); };
    const auto on_host = [&task, make] {
        const auto stream = make();
        return host_entry(
            bench::plan_of(stream->choices()),
            [&task, stream] {
                stream->process({task.input(), task.samples}, task.output);
            },
            task.output_bytes());
    };
    const auto on_device = [&arena, &task, make] {
        const auto output = arena.context.allocate<cf32>(task.outputs);
        const auto run = [stream = make(), input = arena.context.upload(std::span(task.input(), task.samples)),
                          output] { stream->enqueue(input, output); };
        return buffer_entry("", run, arena.context, output, std::span(task.output).first(task.outputs));
    };
    return {.group = group,
            .label = label,
            .samples = task.samples,
            .error = [&task](std::span<const std::byte> result) { return error_of(task, result); },
            .rivals = {{"clsignal, host spans", {on_host}}, {"clsignal, on the device", {on_device}}}};
}

void down_converter_row(const Arena& arena, std::size_t taps) {
    constexpr double frequency = 0.12;
    auto task = task_for<ci16>(arena, taps, 1, 16, 1, frequency);
    Contest contest = contest_for<clsignal::DownConverter<ci16>>(
        arena, task,
        clsignal::DownConverterOptions{.frequency = frequency, .decimation = 16, .block_size = task.samples},
        "down-converter", fmt::format("ci16, {} taps, decimated by 16", taps));
    contest.rivals.push_back(read_limit(std::as_bytes(std::span(task.input(), task.samples)), arena.threads));
#ifdef HAVE_VOLK
    contest.rivals.push_back(volk_down_converter(task));
#endif
    arena.hold(contest);
}

// The size is `up`: 160 stands for 160/147, and any other for up/(up - 1).
void resampler_row(const Arena& arena, std::size_t up) {
    const std::size_t down = up == 160 ? 147 : up - 1;
    auto task = task_for<cf32>(arena, 20 * up, up, down, 1, 0);
    Contest contest = contest_for<clsignal::Resampler<cf32>>(
        arena, task, clsignal::ResamplerOptions{.up = up, .down = down, .block_size = task.samples}, "resampler",
        fmt::format("cf32 by {}/{}, 20 taps a phase", up, down));
    contest.rivals.push_back(copy_limit(arena.raw(), task.samples * sizeof(cf32)));
#ifdef HAVE_LIQUID
    contest.rivals.push_back(liquid_resampler(task));
#endif
    arena.hold(contest);
}

void channelizer_row(const Arena& arena, std::size_t channels) {
    if (13 * channels > MultirateTask<cf32>::margin || channels > arena.samples) {
        throw std::runtime_error("the channelizer's rows take up to 4096 channels");
    }
    auto task = task_for<cf32>(arena, 12 * channels, 1, channels, channels, 0);
    Contest contest = contest_for<clsignal::Channelizer<cf32>>(
        arena, task, clsignal::ChannelizerOptions{.channels = channels, .block_size = task.samples}, "channelizer",
        fmt::format("cf32 into {} channels, 12 taps a branch", channels));
    contest.rivals.push_back(copy_limit(arena.raw(), task.samples * sizeof(cf32)));
#ifdef HAVE_LIQUID
    contest.rivals.push_back(liquid_channelizer(task));
#endif
    arena.hold(contest);
}

}  // namespace

std::vector<Suite> multirate_suites() {
    return {{"down-convert", {128}, down_converter_row},
            {"resample", {3, 160}, resampler_row},
            {"channelize", {64, 1024}, channelizer_row}};
}

}  // namespace compare
