// The operator for cl/nr/peaks.cl, which finds the best match of each PSS in each interval of 64 start positions.
#pragma once

#include <cstdint>
#include <vector>

#include "nr/kernels.hpp"

namespace clsignal::nr::core {

struct Peak {
    float ratio;  ///< The peak's power over the mean power of all the matched filters in its interval.
    std::uint32_t start, filter;
};

class PeakFinder {
public:
    static constexpr std::size_t sequences = 3;
    static constexpr std::size_t interval = 64;

    /// A call tests up to `most_starts` start positions. Each PSS has `offsets` matched filters, one per frequency
    /// offset.
    PeakFinder(runtime::Engine& engine, std::size_t most_starts, std::size_t offsets,
               const dispatch::Constraints& constraints = {})
        : engine_(engine),
          memory_(engine.allocate(most_starts / interval * sequences * sizeof(Peak), "peaks")),
          kernels_(engine, KernelSet::peaks, {"find_peaks"}, constraints, {{"offsets", offsets}, {"peaks", memory_}}) {}

    [[nodiscard]] const KernelChoice& choice() const { return kernels_.choice(); }

    /// Each row of `matches` has `length` samples, which is at least one symbol more than `starts`.
    const std::vector<Peak>& find(const runtime::Memory* matches, std::size_t starts, std::size_t length) {
        peaks_.resize(starts / interval * sequences);
        const runtime::CompletionPtr found = kernels_.launch(
            "find_peaks", starts / interval, {{"jobs", starts / interval}, {"matches", matches}, {"length", length}});
        engine_.wait(engine_.read(*memory_, 0, peaks_.data(), peaks_.size() * sizeof(Peak)));
        engine_.wait(found);
        return peaks_;
    }

private:
    runtime::Engine& engine_;
    std::vector<Peak> peaks_;
    runtime::MemoryPtr memory_;
    Kernels kernels_;
};

}  // namespace clsignal::nr::core
