// The rows of recursive filters, from host memory to host memory.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <random>

#include "common/measure.hpp"
#include "compare/iir_task.hpp"
#include "compare/suites.hpp"

namespace compare {
namespace {

constexpr std::size_t usual_iir_order = 8;

// IPP's single precision passes the check with this cut-off.
std::vector<clsignal::Section> iir_lowpass(std::size_t order) { return clsignal::butterworth_lowpass(order, 0.1); }

Entry iir_entry(const clsignal::Context& context, IirTask& task) {
    const clsignal::IirOptions options{.channels = task.channels, .block_size = task.input.size() / task.channels};
    const auto filter = std::make_shared<clsignal::Iir<float>>(context, task.sections, options);
    return host_entry(
        bench::plan_of(filter->choices()), [&task, filter] { filter->process(task.input, task.output); },
        task.output_bytes());
}

Contest iir_contest(const Arena& arena, IirTask& task, const std::string& group, const std::string& label) {
    return {.group = group,
            .label = label,
            .samples = task.input.size(),
            .error = [&task](std::span<const std::byte> result) { return task.error(result); },
            .rivals = {{"clsignal", {[&] { return iir_entry(arena.context, task); }}}}};
}

// The library on another task of as many samples, whose output the row cannot check.
Rival iir_baseline(const Arena& arena, IirTask& task, const std::string& name) {
    return {name, {[&] {
                Entry entry = iir_entry(arena.context, task);
                entry.first_run = {};
                return entry;
            }}};
}

void hold_beside_ipp(const Arena& arena, IirTask& task, const std::string& group, const std::string& label) {
    Contest contest = iir_contest(arena, task, group, label);
#ifdef HAVE_IPP
    contest.rivals.push_back(ipp_biquads(task));
#endif
    arena.hold(contest);
}

void iir_order_row(const Arena& arena, std::size_t order) {
    IirTask task(iir_lowpass(order), arena.samples);
    hold_beside_ipp(arena, task, "f32 IIR", fmt::format("order {}", order));
}

void iir_call_row(const Arena& arena, std::size_t samples) {
    IirTask task(iir_lowpass(usual_iir_order), samples);
    hold_beside_ipp(arena, task, "f32 IIR of order 8", fmt::format("{} samples a call", samples));
}

void iir_channels_row(const Arena& arena, std::size_t channels) {
    const std::size_t samples = std::max<std::size_t>(1, arena.samples / channels) * channels;
    IirTask task(iir_lowpass(usual_iir_order), samples, channels);
    IirTask single(task.sections, samples);
    Contest contest = iir_contest(arena, task, "f32 IIR of order 8", fmt::format("{} interleaved channels", channels));
    contest.rivals.push_back(iir_baseline(arena, single, "clsignal, one channel"));
    arena.hold(contest);
}

// The size is the period of a high-pass filter's cut-off, in samples.
void iir_memory_row(const Arena& arena, std::size_t period) {
    IirTask task(clsignal::butterworth_highpass(usual_iir_order, 1 / static_cast<double>(period)), arena.samples);
    IirTask quick(iir_lowpass(usual_iir_order), arena.samples);
    Contest contest = iir_contest(arena, task, "f32 IIR of order 8", fmt::format("high-pass at 1/{}", period));
    contest.rivals.push_back(iir_baseline(arena, quick, "clsignal, low-pass at 0.1"));
    arena.hold(contest);
}

// Faint impulses keep the filter decaying through the range of denormal numbers for most of the time.
void iir_decay_row(const Arena& arena, std::size_t samples) {
    constexpr std::size_t impulse_period = 256;
    IirTask task(iir_lowpass(usual_iir_order), samples);
    IirTask noise(task.sections, samples);
    for (std::size_t n = 0; n < samples; ++n) {
        task.input[n] = n % impulse_period == 0 ? 1e-28F : 0;
    }
    Contest contest =
        iir_contest(arena, task, "f32 IIR of order 8", fmt::format("decaying, {} samples a call", samples));
    contest.rivals.push_back(iir_baseline(arena, noise, "clsignal, noise"));
    arena.hold(contest);
}

}  // namespace

IirTask::IirTask(std::vector<clsignal::Section> cascade, std::size_t sample_count, std::size_t channel_count)
    : sections(std::move(cascade)), channels(channel_count), input(sample_count), output(sample_count) {
    std::minstd_rand random(static_cast<unsigned>(sample_count));
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::ranges::generate(input, [&] { return uniform(random); });
}

double IirTask::error(std::span<const std::byte> result) const {
    std::vector<std::array<double, 2>> states(channels * sections.size());
    double difference = 0;
    double energy = 0;
    for (std::size_t n = 0; n < input.size(); ++n) {
        double expected = input[n];
        auto* state = &states[n % channels * sections.size()];
        for (const auto& [b0, b1, b2, a0, a1, a2] : sections) {
            const double x = expected;
            expected = (b0 * x + (*state)[0]) / a0;
            *state = {b1 * x - a1 * expected + (*state)[1], b2 * x - a2 * expected};
            ++state;
        }
        float actual = 0;
        std::memcpy(&actual, &result[n * sizeof actual], sizeof actual);
        difference += (actual - expected) * (actual - expected);
        energy += expected * expected;
    }
    return std::sqrt(difference / energy);
}

std::vector<Suite> iir_suites() {
    return {{"iir", {2, 8, 16}, iir_order_row},
            {"iir-calls", {64, 256, 4096, 65536}, iir_call_row},
            {"iir-channels", {2, 64}, iir_channels_row},
            {"iir-memory", {2000, 100'000}, iir_memory_row},
            {"iir-decay", {256, 1 << 22}, iir_decay_row}};
}

}  // namespace compare
