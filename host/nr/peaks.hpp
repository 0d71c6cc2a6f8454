// The operator for cl/nr/peaks.cl.
#pragma once

#include <cstdint>
#include <vector>

#include "nr/kernels.hpp"

namespace clsignal::nr::core {

struct Peak {
    float share;
    std::uint32_t start, filter;
};

class PeakFinder {
public:
    static constexpr std::size_t sequences = 3;
    static constexpr std::size_t stretch = 64;

    /// Each sequence has `offsets` filters.
    PeakFinder(runtime::Engine& engine, std::size_t starts, std::size_t offsets,
               const dispatch::Constraints& constraints = {})
        : engine_(engine),
          offsets_(offsets),
          peaks_(starts / stretch * sequences),
          memory_(engine.allocate(peaks_.size() * sizeof(Peak), "peaks")) {
        kernels_.choose(engine, KernelSet::peaks, constraints, [&] { launch(nullptr, nullptr, 0); });
    }

    /// The signal, and each row of matches, has `length` samples: a symbol more than the starts, at least.
    const std::vector<Peak>& find(const runtime::Memory* signal, const runtime::Memory* matches, std::size_t length) {
        const runtime::CompletionPtr found = launch(signal, matches, length);
        engine_.wait(engine_.read(*memory_, 0, peaks_.data(), peaks_.size() * sizeof(Peak)));
        engine_.wait(found);
        return peaks_;
    }

private:
    runtime::CompletionPtr launch(const runtime::Memory* signal, const runtime::Memory* matches, std::size_t length) {
        using dispatch::as_uint;
        return kernels_.launch("find_peaks", peaks_.size(),
                               {signal, matches, as_uint(length), as_uint(stretch), as_uint(offsets_), memory_.get()});
    }

    runtime::Engine& engine_;
    std::size_t offsets_;
    std::vector<Peak> peaks_;
    runtime::MemoryPtr memory_;
    Kernels kernels_;
};

}  // namespace clsignal::nr::core
