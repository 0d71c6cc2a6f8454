// Work in plain C++, compiled for this processor: reading memory, and Welch's method round a peer's transform.
#include <fmt/core.h>
#include <omp.h>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>

#include "common/measure.hpp"
#include "compare/suites.hpp"
#include "compare/transforms.hpp"

namespace compare {
namespace {

using clsignal::AlignedVector;
using clsignal::cf32;

// Half-overlapping frames under a Hann window, unscaled.
struct WelchTask {
    std::size_t size;
    std::size_t threads;
    AlignedVector<cf32> input;
    std::vector<float> window = clsignal::make_window(clsignal::WindowKind::hann, size);
    std::size_t frames = (input.size() - size) / (size / 2) + 1;
    AlignedVector<float> output = AlignedVector<float>(size);

    [[nodiscard]] double mean_power(std::size_t bin) const {
        std::vector<clsignal::cf64> weights(size);
        for (std::size_t n = 0; n < size; ++n) {
            weights[n] = std::polar<double>(1, -2 * std::numbers::pi * static_cast<double>(n * bin % size) /
                                                   static_cast<double>(size)) *
                         static_cast<double>(window[n]);
        }
        double total = 0;
        for (std::size_t frame = 0; frame < frames; ++frame) {
            total += std::norm(std::inner_product(
                weights.begin(), weights.end(), &input[frame * (size / 2)], clsignal::cf64(), std::plus(),
                [](clsignal::cf64 weight, cf32 x) { return weight * clsignal::cf64(x); }));
        }
        return total / static_cast<double>(frames);
    }
};

// The squares of the two parts are summed apart, so that no loop shuffles.
void sum_powers(const WelchTask& task, const HostTransform& transform, std::size_t thread,
                std::vector<float>& squares) {
    const std::size_t parts = 2 * task.size;
    AlignedVector<float> window(parts);
    AlignedVector<float> windowed(parts);
    AlignedVector<float> bins(parts);
    for (std::size_t i = 0; i < parts; ++i) {
        window[i] = task.window[i / 2];
    }
    squares.assign(parts, 0);
    for (std::size_t frame = task.frames * thread / task.threads; frame < task.frames * (thread + 1) / task.threads;
         ++frame) {
        const auto* samples = reinterpret_cast<const float*>(&task.input[frame * (task.size / 2)]);
#pragma omp simd
        for (std::size_t i = 0; i < parts; ++i) {
            windowed[i] = samples[i] * window[i];
        }
        transform(windowed.data(), bins.data());
#pragma omp simd
        for (std::size_t i = 0; i < parts; ++i) {
            squares[i] += bins[i] * bins[i];
        }
    }
}

Entry welch_loop(WelchTask& task, const HostPeer& peer) {
    const auto run = [&task, transform = peer.plan({.shape = {task.size}})] {
        std::vector<std::vector<float>> squares(task.threads);
#pragma omp parallel for num_threads(task.threads)
        for (std::size_t thread = 0; thread < task.threads; ++thread) {
            sum_powers(task, transform, thread, squares[thread]);
        }
        std::ranges::fill(task.output, 0);
        for (const std::vector<float>& share : squares) {
            for (std::size_t i = 0; i < share.size(); ++i) {
                task.output[i / 2] += share[i] / static_cast<float>(task.frames);
            }
        }
    };
    return host_entry("", run, std::as_writable_bytes(std::span(task.output)));
}

Entry own_welch(const clsignal::Context& context, WelchTask& task) {
    const auto welch =
        std::make_shared<clsignal::Welch<cf32>>(context, clsignal::WelchOptions{.size = task.size,
                                                                                .hop = task.size / 2,
                                                                                .scaling = clsignal::Scaling::none,
                                                                                .averages = task.frames,
                                                                                .block_size = task.input.size()});
    const auto run = [&task, welch] {
        welch->reset();
        welch->process(task.input, task.output);
    };
    return host_entry(bench::plan_of(welch->choices()), run, std::as_writable_bytes(std::span(task.output)));
}

void welch_row(const Arena& arena, std::size_t size) {
    WelchTask task{size, arena.threads, bench::noise<cf32>(std::max(arena.samples, size), 2)};
    std::vector<std::pair<std::size_t, double>> expected;
    for (const std::size_t bin : {std::size_t{0}, size / 3, size / 2, size - 1}) {
        expected.emplace_back(bin, task.mean_power(bin));
    }
    const auto error = [&](std::span<const std::byte> /*result*/) {
        double sum = 0;
        for (const auto& [bin, power] : expected) {
            sum += std::abs(task.output[bin] / power - 1) / static_cast<double>(expected.size());
        }
        return sum;
    };
    Contest contest{.group = "Welch",
                    .label = fmt::format("{} points of cf32, half overlapped", size),
                    .samples = task.input.size(),
                    .error = error,
                    .rivals = {{"clsignal, host spans", {[&] { return own_welch(arena.context, task); }}}}};
    for (const HostPeer& peer : host_peers()) {
        contest.rivals.push_back({peer.name, {[&task, peer] { return welch_loop(task, peer); }}});
    }
    arena.hold(contest);
}

}  // namespace

Rival read_limit(std::span<const std::byte> memory, std::size_t threads) {
    const auto run = [memory, threads] {
        const auto* words = reinterpret_cast<const std::uint32_t*>(memory.data());
        std::uint32_t sum = 0;
#pragma omp parallel for simd num_threads(threads) reduction(+ : sum)
        for (std::size_t i = 0; i < memory.size() / sizeof sum; ++i) {
            sum += words[i];
        }
        [[maybe_unused]] const volatile std::uint32_t kept = sum;
    };
    return {"only reading the input", {[run] { return Entry{.run = run}; }}};
}

Suite welch_suite() { return {"welch", {256, 1024, 4096}, welch_row}; }

}  // namespace compare
