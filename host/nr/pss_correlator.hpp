// The PSS's matched filters at each trial frequency, and the search for their peaks. Both run on the device.
// The bank has five frequencies for each PSS, so that one program serves every search.
// A wider range takes several passes through the bank, with the signal shifted in frequency.
#pragma once

#include <span>
#include <vector>

#include "clsignal/fir.hpp"
#include "nr/peaks.hpp"

namespace clsignal::nr::core {

struct PssMatch {
    std::size_t excerpt;   ///< The index of the excerpt that holds the PSS.
    std::size_t start;     ///< The index in the excerpt of the PSS's first sample after the cyclic prefix.
    std::size_t sequence;  ///< The cell's identity modulo 3.
    double offset;         ///< The trial frequency, in subcarriers.
    float ratio;           ///< The peak's power over the matched filters' mean power nearby.
};

class PssCorrelator {
public:
    explicit PssCorrelator(const Context& context);

    /// The most start positions in one excerpt: a multiple of PeakFinder::interval, and more than two blocks' length.
    [[nodiscard]] std::size_t most_starts() const { return most_starts_; }
    [[nodiscard]] std::vector<KernelChoice> choices() const;

    /// Returns the peaks that stand out from noise, with the best first.
    /// An excerpt has a multiple of PeakFinder::interval start positions, and then one more symbol.
    /// The trial frequencies cover `range` subcarriers either way.
    std::vector<PssMatch> find(std::span<const std::span<const cf32>> excerpts, double range);

private:
    /// An excerpt within Launch::joined, shifted down by `shift` subcarriers.
    struct Placement {
        std::size_t excerpt;
        double shift;
        std::size_t first;
        std::size_t starts;
    };

    /// The host fills one launch while the device works on another.
    struct Launch {
        std::vector<cf32> joined;  ///< As many excerpts as fit, end to end.
        std::vector<Placement> placements;
        std::vector<Peak> peaks;
        runtime::CompletionPtr done;
    };

    void launch_and_collect(std::vector<PssMatch>& found);
    void collect(std::vector<PssMatch>& found);

    Context context_;
    runtime::Engine& engine_;
    std::size_t most_starts_;
    OverlapSave<cf32> matched_filters_;
    PeakFinder finder_;
    Launch filling_;
    Launch running_;
    Buffer<cf32> signal_;
    Buffer<cf32> matches_;
};

}  // namespace clsignal::nr::core
