#include "nr/pss_correlator.hpp"

#include <algorithm>
#include <cmath>

#include "math/transform.hpp"
#include "nr/sequences.hpp"
#include "nr/ssb_modem.hpp"
#include "runtime/access.hpp"

namespace clsignal::nr::core {
namespace {

// The threshold on Peak::ratio. Noise crosses the threshold about once in two million tests.
constexpr float least_pss_ratio = 14;

// The frequencies of the matched filters, in subcarriers. A signal midway between two of them loses 0.9 dB.
constexpr double trial_step = 0.5;
constexpr std::array bank_offsets{-2 * trial_step, -trial_step, 0.0, trial_step, 2 * trial_step};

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

std::vector<std::vector<cf32>> pss_filters() {
    std::vector<std::vector<cf32>> filters;
    for (std::size_t sequence = 0; sequence < PeakFinder::sequences; ++sequence) {
        for (const double offset : bank_offsets) {
            filters.push_back(pss_filter(sequence, offset));
        }
    }
    return filters;
}

// On a CPU, twenty segments of overlap-save outweigh a launch, and their outputs stay in the last-level cache.
// A GPU takes more at once, to fill its many cores.
std::size_t samples_per_launch(const Context& context) {
    return context.device().kind == DeviceKind::gpu ? 1 << 18 : 35840;
}

// One period of an oscillator that shifts a signal down by a multiple of half a subcarrier.
using ShiftPeriod = std::array<cf32, 2 * sync_symbol>;

// The product is written out, since that of std::complex tests for infinities and so does not vectorise.
void append_shifted(std::span<const cf32> samples, const ShiftPeriod& period, std::vector<cf32>& target) {
    target.resize(target.size() + samples.size());
    const std::span<cf32> shifted = std::span(target).last(samples.size());
    for (std::size_t first = 0; first < samples.size(); first += period.size()) {
        const std::span<const cf32> part = samples.subspan(first, std::min(period.size(), samples.size() - first));
        std::transform(part.begin(), part.end(), period.begin(), &shifted[first], [](const cf32& x, const cf32& w) {
            return cf32(x.real() * w.real() - x.imag() * w.imag(), x.real() * w.imag() + x.imag() * w.real());
        });
    }
}

}  // namespace

PssCorrelator::PssCorrelator(const Context& context)
    : context_(context),
      engine_(*detail::Access::engine(context)),
      most_starts_(samples_per_launch(context) - sync_symbol),
      matched_filters_(context, pss_filters(), {.layout = Layout::planar, .block_size = most_starts_ + sync_symbol}),
      finder_(engine_, most_starts_, bank_offsets.size()),
      signal_(context.allocate<cf32>(most_starts_ + sync_symbol)),
      matches_(context.allocate<cf32>(matched_filters_.output_size(signal_.size()))) {}

std::vector<KernelChoice> PssCorrelator::choices() const {
    std::vector<KernelChoice> all = matched_filters_.choices();
    all.push_back(finder_.choice());
    return all;
}

std::vector<PssMatch> PssCorrelator::find(std::span<const std::span<const cf32>> excerpts, double range) try {
    // The trial frequencies start at -range. Each pass takes the next five, until +range is covered.
    const double lowest = -std::round(range / trial_step) * trial_step;
    const double pass_width = trial_step * bank_offsets.size();
    const auto passes = static_cast<std::size_t>(-2 * lowest / pass_width) + 1;
    std::vector<PssMatch> found;
    for (std::size_t pass = 0; pass < passes; ++pass) {
        const double shift = lowest + static_cast<double>(pass) * pass_width - bank_offsets.front();
        const ShiftPeriod period = phasor_ramp<2 * sync_symbol>(-shift);
        for (std::size_t excerpt = 0; excerpt < excerpts.size(); ++excerpt) {
            if (filling_.joined.size() + excerpts[excerpt].size() > signal_.size()) {
                launch_and_collect(found);
            }
            filling_.placements.push_back(
                {excerpt, shift, filling_.joined.size(), excerpts[excerpt].size() - sync_symbol});
            append_shifted(excerpts[excerpt], period, filling_.joined);
        }
    }
    launch_and_collect(found);
    collect(found);
    std::ranges::stable_sort(found, std::greater(), &PssMatch::ratio);
    return found;
} catch (...) {
    // The queued transfers must end before their host memory is freed.
    context_.finish();
    filling_ = {};
    running_ = {};
    throw;
}

// Queues the filled launch behind the running one, so that the device does not wait for the host.
void PssCorrelator::launch_and_collect(std::vector<PssMatch>& found) {
    const std::size_t length = filling_.joined.size();
    engine_.write(*untyped(signal_).memory, 0, filling_.joined.data(), length * sizeof(cf32));
    matched_filters_.enqueue(signal_.view(0, length), matches_.view(0, matched_filters_.output_size(length)));
    filling_.done = finder_.find(untyped(matches_).memory.get(), length - sync_symbol, length, filling_.peaks);
    collect(found);
    std::swap(filling_, running_);
}

// Waits for the running launch, if there is one, and empties that launch.
void PssCorrelator::collect(std::vector<PssMatch>& found) {
    if (!running_.done) {
        return;
    }
    engine_.wait(std::exchange(running_.done, nullptr));
    for (const Peak& peak : running_.peaks) {
        if (peak.ratio > least_pss_ratio) {
            const Placement& placed =
                *std::prev(std::ranges::upper_bound(running_.placements, peak.start, {}, &Placement::first));
            if (const std::size_t start = peak.start - placed.first; start < placed.starts) {
                found.push_back({placed.excerpt, start, peak.filter / bank_offsets.size(),
                                 placed.shift + bank_offsets.at(peak.filter % bank_offsets.size()), peak.ratio});
            }
        }
    }
    running_.joined.clear();
    running_.placements.clear();
}

}  // namespace clsignal::nr::core
