// The PSS's matched filters at each trial frequency, and the search for their peaks. Both run on the device.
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
    double offset;         ///< The matched filter's frequency, in subcarriers.
    float share;           ///< The fraction of the symbol's energy that matches.
};

class PssCorrelator {
public:
    /// `noise_width` is the bandwidth of the noise in the signals, in subcarriers.
    PssCorrelator(const Context& context, std::vector<double> trial_offsets, double noise_width);

    /// The most start positions in one excerpt: a multiple of PeakFinder::interval, and more than two blocks' length.
    [[nodiscard]] std::size_t most_starts() const { return most_starts_; }
    [[nodiscard]] std::vector<KernelChoice> choices() const;

    /// Returns the peaks above the threshold, with the best first.
    /// An excerpt has a multiple of PeakFinder::interval start positions, and then one more symbol.
    std::vector<PssMatch> find(std::span<const std::span<const cf32>> excerpts);

private:
    void search_joined(std::span<const std::span<const cf32>> excerpts, std::size_t first_excerpt,
                       std::vector<PssMatch>& found);

    Context context_;
    std::vector<double> trial_offsets_;
    float least_share_;
    std::size_t most_starts_;
    OverlapSave<cf32> matched_filters_;
    PeakFinder finder_;
    std::vector<cf32> joined_;
    Buffer<cf32> signal_;
    Buffer<cf32> matches_;
};

}  // namespace clsignal::nr::core
