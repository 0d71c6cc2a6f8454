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
    /// Queues the search and the download of its result into `peaks`, and does not block.
    runtime::CompletionPtr find(const runtime::Memory* matches, std::size_t starts, std::size_t length,
                                std::vector<Peak>& peaks) {
        const std::size_t jobs = starts / interval;
        peaks.resize(jobs * sequences);
        kernels_.launch("find_peaks", jobs, {{"jobs", jobs}, {"matches", matches}, {"length", length}});
        return engine_.read(*memory_, 0, peaks.data(), peaks.size() * sizeof(Peak));
    }

private:
    runtime::Engine& engine_;
    runtime::MemoryPtr memory_;
    Kernels kernels_;
};

}  // namespace clsignal::nr::core
