#include "nr/sss_detector.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nr/sequences.hpp"

namespace clsignal::nr::core {
namespace {

// A value for each subcarrier of the PSS or the SSS.
using Tones = std::array<cf64, sync_length>;

constexpr std::size_t cell_groups = 336;

// Thresholds on a sequence's normalised correlation, which is at most 127, and about 60 at 0 dB SNR.
// For noise, the correlation has a mean of 1, passes the first threshold once in 10^6 tests, and the second once in
// 10^12.
constexpr double least_possible_correlation = 13;
constexpr double least_certain_correlation = 25;

Tones tones_of(const Subcarriers& subcarriers) {
    Tones tones;
    std::copy_n(subcarriers.begin() + first_sync_subcarrier, sync_length, tones.begin());
    return tones;
}

Tones channel_of(Tones tones, const SyncSequence& signs) {
    std::ranges::transform(tones, signs, tones.begin(), [](cf64 tone, double sign) { return tone * sign; });
    return tones;
}

Tones smoothed(const Tones& channel) {
    constexpr std::ptrdiff_t reach = 6;
    Tones means;
    for (std::ptrdiff_t k = 0; k < std::ssize(channel); ++k) {
        const auto* first = channel.begin() + std::max<std::ptrdiff_t>(k - reach, 0);
        const auto* last = channel.begin() + std::min(k + reach + 1, std::ssize(channel));
        *(means.begin() + k) = std::accumulate(first, last, cf64()) / static_cast<double>(last - first);
    }
    return means;
}

Tones times_conjugate(Tones tones, const Tones& channel) {
    std::ranges::transform(tones, channel, tones.begin(), [](cf64 x, cf64 h) { return x * std::conj(h); });
    return tones;
}

cf64 sum_of(const Tones& tones) { return std::accumulate(tones.begin(), tones.end(), cf64()); }
double power_in(const Tones& tones) { return sum_of(times_conjugate(tones, tones)).real(); }

// Returns the normalised correlation of the equalised tones with the SSS of each cell that has this PSS.
std::array<double, cell_groups> sss_correlations(const Tones& equalised, std::size_t sequence) {
    using Groups = std::array<float, cell_groups>;
    // Indexed by PSS, subcarrier and group, so that the sums below run along vectors.
    static const std::vector<Groups> signs = [] {
        std::vector<Groups> all(3 * sync_length);
        for (std::size_t id = 0; id < 3 * cell_groups; ++id) {
            const SyncSequence own = sss(id);
            for (std::size_t k = 0; k < sync_length; ++k) {
                all[id % 3 * sync_length + k].at(id / 3) = own.at(k);
            }
        }
        return all;
    }();
    const double scale = 1 / std::sqrt(power_in(equalised));
    Groups real{};
    Groups imaginary{};
    for (std::size_t k = 0; k < sync_length; ++k) {
        const cf32 tone(equalised.at(k) * scale);
        const Groups& row = signs[sequence * sync_length + k];
        for (std::size_t group = 0; group < cell_groups; ++group) {
            real.at(group) += row.at(group) * tone.real();
            imaginary.at(group) += row.at(group) * tone.imag();
        }
    }
    std::array<double, cell_groups> correlations{};
    std::ranges::transform(real, imaginary, correlations.begin(), [](double x, double y) { return x * x + y * y; });
    return correlations;
}

}  // namespace

std::vector<CellCandidate> detect_sss(const Subcarriers& pss_received, const Subcarriers& sss_received,
                                      std::size_t sequence) {
    const Tones pss_channel = channel_of(tones_of(pss_received), pss(sequence));
    const Tones sss_tones = tones_of(sss_received);
    const std::array correlations = sss_correlations(times_conjugate(sss_tones, smoothed(pss_channel)), sequence);

    std::vector<CellCandidate> candidates;
    for (std::size_t group = 0; group < cell_groups; ++group) {
        if (correlations.at(group) > least_possible_correlation) {
            // An SSS that is five subcarriers off is the SSS of another cell.
            // The PSS is then only a sidelobe, and does not match the channel that the SSS shows.
            const std::size_t id = 3 * group + sequence;
            const Tones equalised_pss = times_conjugate(pss_channel, smoothed(channel_of(sss_tones, sss(id))));
            const bool pss_agrees =
                std::norm(sum_of(equalised_pss)) > least_certain_correlation * power_in(equalised_pss);
            candidates.push_back({id, correlations.at(group) > least_certain_correlation && pss_agrees});
        }
    }
    std::ranges::sort(candidates, std::greater(),
                      [&](const CellCandidate& candidate) { return correlations.at(candidate.cell_id / 3); });
    return candidates;
}

SyncPowers sync_powers(const SsbGrid& received, std::size_t cell_id) {
    const Tones a = channel_of(tones_of(received[pss_symbol]), pss(cell_id));
    const Tones b = channel_of(tones_of(received[sss_symbol]), sss(cell_id));
    const double total = std::sqrt(power_in(a) * power_in(b)) / sync_length;
    const double signal = std::abs(sum_of(times_conjugate(a, b))) / sync_length;
    return {signal, std::max(total - signal, 1e-6 * total)};
}

}  // namespace clsignal::nr::core
