// liquid-dsp's direct and FFT filters, with one object per thread.
#include "compare/fir_task.hpp"

#include <fmt/core.h>
#include <liquid/liquid.h>

#include <bit>

namespace compare {
namespace {

// Filters one block, which liquid-dsp takes by a mutable pointer but leaves alone.
using BlockFilter = std::function<void(cf32* input, cf32* output)>;

template <class Object>
std::shared_ptr<Object> own(Object* object, int (*destroy)(Object*)) {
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

// Each thread first filters the block before its share, which sets its filter's state.
Entry threaded(FirTask& task, const std::string& name, std::size_t block, BlockFilter (*make)(FirTask&, unsigned)) {
    std::vector<BlockFilter> filters;
    while (filters.size() < task.threads) {
        filters.push_back(make(task, static_cast<unsigned>(block)));
    }
    return task.host_entry(fmt::format("{}, blocks of {}", name, block), [&task, filters, block] {
        const std::size_t blocks = (task.samples + block - 1) / block;
#pragma omp parallel for num_threads(task.threads)
        for (std::size_t thread = 0; thread < task.threads; ++thread) {
            const std::size_t first = blocks * thread / task.threads;
            cf32* input = task.padded_input.data() + task.margin;
            std::vector<cf32> discarded(block);
            filters[thread](input + first * block - block, discarded.data());
            for (std::size_t i = first; i < blocks * (thread + 1) / task.threads; ++i) {
                filters[thread](input + i * block, task.output.data() + i * block);
            }
        }
    });
}

}  // namespace

Rival liquid_filter(FirTask& task) {
    Rival rival{"liquid-dsp"};
    if (!task.complex_taps) {
        rival.settings.emplace_back([&task] {
            return threaded(task, "firfilt", std::max<std::size_t>(1024, task.taps.size()), direct_filter);
        });
    }
    for (const std::size_t size : segment_sizes(task, 3)) {
        rival.settings.emplace_back([&task, size] { return threaded(task, "fftfilt", size / 2, fft_filter); });
    }
    return rival;
}

}  // namespace compare
