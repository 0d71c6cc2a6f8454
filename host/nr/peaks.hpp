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

          peaks_(starts / stretch * sequences),
          memory_(engine.allocate(peaks_.size() * sizeof(Peak), "peaks")),
          kernels_(engine, KernelSet::peaks, {"find_peaks"}, constraints,
                   {{"stretch", stretch}, {"offsets", offsets}, {"peaks", memory_}}) {}

    [[nodiscard]] const KernelChoice& choice() const { return kernels_.choice(); }

    /// The signal, and each row of matches, has `length` samples: a symbol more than the starts, at least.
    const std::vector<Peak>& find(const runtime::Memory* signal, const runtime::Memory* matches, std::size_t length) {
        const runtime::CompletionPtr found =
            kernels_.launch("find_peaks", peaks_.size(),
                            {{"jobs", peaks_.size()}, {"signal", signal}, {"matches", matches}, {"length", length}});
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
