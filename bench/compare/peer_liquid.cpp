// liquid-dsp's filters, resampler and channelizer, with one object per thread.
#include "compare/fir_task.hpp"
#include "compare/multirate_task.hpp"
#include "compare/threads.hpp"

#include <fmt/core.h>
#include <liquid/liquid.h>

#include <algorithm>
#include <bit>
#include <numbers>

namespace compare {
namespace {

// Filters one block, which liquid-dsp takes by a mutable pointer but leaves alone.
using BlockFilter = std::function<void(cf32* input, cf32* output)>;

template <class Object, class Result>
std::shared_ptr<Object> own(Object* object, Result (*destroy)(Object*)) {
    return {object, destroy};
}

BlockFilter direct_filter(FirTask& task, unsigned block) {
    std::vector<float> taps = task.real_taps();
    const auto filter = own(firfilt_crcf_create(taps.data(), static_cast<unsigned>(taps.size())), firfilt_crcf_destroy);
    return
        [filter, block](cf32* input, cf32* output) { firfilt_crcf_execute_block(filter.get(), input, block, output); };
}

BlockFilter fft_filter(FirTask& task, unsigned block) {
    const auto filter = own(fftfilt_cccf_create(task.taps.data(), static_cast<unsigned>(task.taps.size()), block),
                            fftfilt_cccf_destroy);
    return [filter](cf32* input, cf32* output) { fftfilt_cccf_execute(filter.get(), input, output); };
}

// With several threads, each thread first filters the block before its share, which sets its filter's state.
Entry threaded(FirTask& task, const std::string& name, std::size_t block, BlockFilter (*make)(FirTask&, unsigned)) {
    std::vector<BlockFilter> filters;
    while (filters.size() < task.threads) {
        filters.push_back(make(task, static_cast<unsigned>(block)));
    }
    const std::size_t blocks = (task.samples + block - 1) / block;
    return task.host_entry(fmt::format("{}, blocks of {}", name, block), [&task, filters, block, blocks] {
        on_threads(task.threads, [&](std::size_t thread) {
            const std::size_t first = blocks * thread / task.threads;
            const std::size_t end = blocks * (thread + 1) / task.threads;
            cf32* input = task.padded_input.data() + task.margin;
            if (task.threads > 1) {
                std::vector<cf32> discarded(block);
                filters[thread](input + first * block - block, discarded.data());
            }
            for (std::size_t i = first; i < end; ++i) {
                filters[thread](input + i * block, task.output.data() + i * block);
            }
        });
    });
}

// Steps of `down` samples. Each thread first takes enough of those before its share to set its object's state.
std::function<void()> threaded_steps(MultirateTask<cf32>& task, cf32* input, const std::function<BlockFilter()>& make) {
    std::vector<BlockFilter> objects(task.threads);
    std::ranges::generate(objects, make);
    return [&task, input, objects] {
        const std::size_t steps = task.samples / task.down;
        const std::size_t outputs = task.up * task.branches;
#pragma omp parallel for num_threads(task.threads)
        for (std::size_t thread = 0; thread < task.threads; ++thread) {
            const std::size_t first = steps * thread / task.threads;
            std::vector<cf32> discarded(outputs);
            for (std::size_t before = (task.taps.size() / task.up - 1) / task.down + 1; before > 0; --before) {
                objects[thread](input + first * task.down - before * task.down, discarded.data());
            }
            for (std::size_t i = first; i < steps * (thread + 1) / task.threads; ++i) {
                objects[thread](input + i * task.down, task.output.data() + i * outputs);
            }
        }
    };
}

}  // namespace

Rival liquid_resampler(MultirateTask<cf32>& task) {
    const auto make = [&task]() -> BlockFilter {
        const auto up = static_cast<unsigned>(task.up);
        const auto object = own(rresamp_crcf_create(up, static_cast<unsigned>(task.down),
                                                    static_cast<unsigned>(task.taps.size()) / up / 2, task.taps.data()),
                                rresamp_crcf_destroy);
        return [object](cf32* input, cf32* output) { rresamp_crcf_execute(object.get(), input, output); };
    };
    return {"liquid-dsp", {[&task, make] {
                return host_entry("rresamp", threaded_steps(task, task.input(), make), task.output_bytes());
            }}};
}

// Its frames end at a block's last sample, so its input starts early. That turns each channel by a constant phase,
// which is undone for the check only.
Rival liquid_channelizer(MultirateTask<cf32>& task) {
    const auto make = [&task]() -> BlockFilter {
        const auto channels = static_cast<unsigned>(task.branches);
        const auto object =
            own(firpfbch_crcf_create(LIQUID_ANALYZER, channels, static_cast<unsigned>(task.taps.size()) / channels,
                                     task.taps.data()),
                firpfbch_crcf_destroy);
        return [object](cf32* input, cf32* output) { firpfbch_crcf_analyzer_execute(object.get(), input, output); };
    };
    const auto entry = [&task, make] {
        Entry result =
            host_entry("firpfbch", threaded_steps(task, task.input() - (task.down - 1), make), task.output_bytes());
        result.first_run = [&task, first_run = result.first_run] {
            const std::span<const std::byte> bytes = first_run();
            for (std::size_t i = 0; i < task.outputs; ++i) {
                const double turns = static_cast<double>(i % task.branches) / static_cast<double>(task.branches);
                task.output[i] *= cf32(std::polar(1.0, -2 * std::numbers::pi * turns));
            }
            return bytes;
        };
        return result;
    };
    return {"liquid-dsp", {entry}};
}

Rival liquid_filter(FirTask& task) {
    Rival rival{"liquid-dsp"};
    if (!task.complex_taps && task.taps.size() <= most_direct_taps) {
        rival.settings.emplace_back(
            [&task] { return threaded(task, "firfilt", std::min<std::size_t>(1024, task.samples), direct_filter); });
    }
    for (const std::size_t size : segment_sizes(task, 3)) {
        rival.settings.emplace_back([&task, size] { return threaded(task, "fftfilt", size / 2, fft_filter); });
    }
    return rival;
}

}  // namespace compare
