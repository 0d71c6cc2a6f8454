#include "nr/pss_correlator.hpp"

#include <algorithm>
#include <cmath>

#include "math/integers.hpp"
#include "math/transform.hpp"
#include "nr/sequences.hpp"
#include "nr/ssb_modem.hpp"
#include "runtime/access.hpp"

namespace clsignal::nr::core {
namespace {

// The detection threshold, as the matched filter's output power over that of noise.
// Noise crosses the threshold once in three million tests. A PSS at 0 dB SNR per subcarrier gives about 80.
constexpr double least_pss_measure = 15;

// The unit-energy matched filter for a PSS with a frequency offset of `offset` subcarriers.
std::vector<cf32> pss_filter(std::size_t sequence, double offset) {
    const SyncSequence signs = pss(sequence);
    std::vector<cf64> bins(sync_symbol);
    for (std::size_t k = 0; k < sync_length; ++k) {
        bins[bin_of(first_sync_subcarrier + k)] = signs.at(k) / std::sqrt(double{sync_symbol * sync_length});
    }
    // The bins are real, so their forward transform is the conjugate of the symbol.
    math::transform(bins);
    std::vector<cf32> taps(sync_symbol);
    for (std::size_t n = 0; n < sync_symbol; ++n) {
        taps[sync_symbol - 1 - n] = cf32(bins[n] * sync_phasor(-offset * static_cast<double>(n)));
    }
    return taps;
}

std::vector<std::vector<cf32>> pss_filters(std::span<const double> offsets) {
    std::vector<std::vector<cf32>> filters;
    for (std::size_t sequence = 0; sequence < PeakFinder::sequences; ++sequence) {
        for (const double offset : offsets) {
            filters.push_back(pss_filter(sequence, offset));
        }
    }
    return filters;
}

// A CPU keeps the matched filters' outputs in its cache. A GPU takes more at once, since each transfer is a wait.
std::size_t starts_per_launch(const Context& context, std::size_t offsets) {
    const std::size_t outputs = context.device().kind == DeviceKind::gpu ? 1 << 22 : 1 << 18;
    return math::round_up(outputs / (PeakFinder::sequences * offsets), PeakFinder::interval);
}

}  // namespace

PssCorrelator::PssCorrelator(const Context& context, std::vector<double> trial_offsets, double noise_width)
    : context_(context),
      trial_offsets_(std::move(trial_offsets)),
      least_share_(static_cast<float>(least_pss_measure / noise_width)),
      most_starts_(starts_per_launch(context, trial_offsets_.size())),
      matched_filters_(context, pss_filters(trial_offsets_),
                       {.layout = Layout::planar, .block_size = most_starts_ + sync_symbol}),
      finder_(*detail::Access::engine(context), most_starts_, trial_offsets_.size()),
      signal_(context.allocate<cf32>(most_starts_ + sync_symbol)),
      matches_(context.allocate<cf32>(matched_filters_.output_size(signal_.size()))) {}

std::vector<KernelChoice> PssCorrelator::choices() const {
    std::vector<KernelChoice> all = matched_filters_.choices();
    all.push_back(finder_.choice());
    return all;
}

std::vector<PssMatch> PssCorrelator::find(std::span<const std::span<const cf32>> excerpts) {
    std::vector<PssMatch> found;
    for (std::size_t first = 0, end = 0; first < excerpts.size(); first = end) {
        // One launch takes as many excerpts as fit, end to end.
        joined_.clear();
        for (; end < excerpts.size() && joined_.size() + excerpts[end].size() <= signal_.size(); ++end) {
            joined_.insert(joined_.end(), excerpts[end].begin(), excerpts[end].end());
        }
        search_joined(excerpts, first, found);
    }
    std::ranges::stable_sort(found, std::greater(), &PssMatch::share);
    return found;
}

void PssCorrelator::search_joined(std::span<const std::span<const cf32>> excerpts, std::size_t first_excerpt,
                                  std::vector<PssMatch>& found) {
    const std::size_t length = joined_.size();
    context_.upload(joined_, signal_);
    matched_filters_.enqueue(signal_.view(0, length), matches_.view(0, matched_filters_.output_size(length)));
    for (const Peak& peak :
         finder_.find(untyped(signal_).memory.get(), untyped(matches_).memory.get(), length - sync_symbol, length)) {
        if (!(peak.share > least_share_)) {
            continue;
        }
        PssMatch match{first_excerpt, peak.start, peak.filter / trial_offsets_.size(),
                       trial_offsets_[peak.filter % trial_offsets_.size()], peak.share};
        while (match.start >= excerpts[match.excerpt].size()) {
            match.start -= excerpts[match.excerpt++].size();
        }
        if (match.start + sync_symbol < excerpts[match.excerpt].size()) {
            found.push_back(match);
        }
    }
}

}  // namespace clsignal::nr::core
