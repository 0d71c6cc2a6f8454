#include "nr/sync_block.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "math/transform.hpp"
#include "nr/sequences.hpp"

namespace clsignal::nr::core {
namespace {

// A value for each subcarrier of a sequence.
using Tones = std::array<cf64, sync_length>;

constexpr std::size_t cell_ids = 1008;
constexpr double middle_tone = 64;

// The threshold on the SSS's normalised correlation. For noise, that value is exponential with a mean of 1.
// The value is at most 127, and about 60 at 0 dB SNR.
constexpr double least_sss_measure = 25;

cf64 phasor(double subcarriers, double samples) {
    return std::polar(1.0, 2 * std::numbers::pi * subcarriers * samples / sync_symbol);
}

// Symbol 0 has the PSS, and symbol 2 the SSS. Each FFT window starts in the middle of the cyclic prefix.
Tones tones_of(std::span<const cf32> samples, std::size_t symbol, double offset, double delay) {
    constexpr std::size_t early = sync_prefix / 2;
    const std::size_t first = symbol * (sync_prefix + sync_symbol) + sync_prefix - early;
    std::vector<cf64> bins(sync_symbol);
    for (std::size_t n = 0; n < sync_symbol; ++n) {
        bins[n] = cf64(samples[first + n]) * phasor(-offset, static_cast<double>(n));
    }
    math::transform(bins);
    Tones tones;
    for (std::size_t k = 0; k < sync_length; ++k) {
        tones.at(k) =
            bins[(k + sync_symbol - 64) % sync_symbol] * phasor(static_cast<double>(k) - middle_tone, early + delay);
    }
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

cf64 correlation(const Tones& a, const Tones& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), cf64(), std::plus(),
                              [](cf64 x, cf64 y) { return x * std::conj(y); });
}

double power_in(const Tones& tones) { return correlation(tones, tones).real(); }

// Finds the maximum near `x` by parabolic interpolation, with a smaller step in the second round.
template <class Height>
double refine_peak(double x, double step, const Height& height) {
    for (int round = 0; round < 2; ++round, step /= 3) {
        const double below = height(x - step);
        const double above = height(x + step);
        const double bend = 2 * height(x) - below - above;
        x += step * (bend > 0 ? std::clamp((above - below) / (2 * bend), -1.5, 1.5) : 0);
    }
    return x;
}

// The phase between the two symbols depends on the transmitter's carrier frequency, which is unknown.
// So the frequency offset is found by minimising the inter-carrier interference within each symbol.
// The SNR comes from the correlation between the two symbols' channel estimates.
Detection measured(std::span<const cf32> samples, std::size_t cell_id, double offset) {
    const SyncSequence first = pss(cell_id);
    const SyncSequence second = sss(cell_id);
    const auto channels = [&](double at_offset, double at_delay) {
        return std::array{channel_of(tones_of(samples, 0, at_offset, at_delay), first),
                          channel_of(tones_of(samples, 2, at_offset, at_delay), second)};
    };
    offset = refine_peak(offset, 0.25, [&](double x) {
        const auto [a, b] = channels(x, 0);
        return power_in(smoothed(a)) + power_in(smoothed(b));
    });
    const double delay = refine_peak(0, 0.5, [&](double x) {
        const auto [a, b] = channels(offset, x);
        return std::norm(std::accumulate(a.begin(), a.end(), cf64())) +
               std::norm(std::accumulate(b.begin(), b.end(), cf64()));
    });
    const auto [a, b] = channels(offset, delay);
    const double likeness = std::abs(correlation(a, b)) / std::sqrt(power_in(a) * power_in(b));
    return {cell_id, delay, offset, likeness / std::max(1 - likeness, 1e-6)};
}

}  // namespace

std::vector<cf32> pss_filter(std::size_t sequence, double offset) {
    const SyncSequence signs = pss(sequence);
    std::vector<cf64> bins(sync_symbol);
    for (std::size_t k = 0; k < sync_length; ++k) {
        bins[(k + sync_symbol - 64) % sync_symbol] = signs.at(k) / std::sqrt(double{sync_symbol * sync_length});
    }
    // The bins are real, so their forward transform is the conjugate of the symbol.
    math::transform(bins);
    std::vector<cf32> taps(sync_symbol);
    for (std::size_t n = 0; n < sync_symbol; ++n) {
        taps[sync_symbol - 1 - n] = cf32(bins[n] * phasor(-offset, static_cast<double>(n)));
    }
    return taps;
}

std::vector<Detection> identify(std::span<const cf32> samples, std::size_t sequence, double offset) {
    static const std::vector<SyncSequence> every_sss = [] {
        std::vector<SyncSequence> all(cell_ids);
        for (std::size_t id = 0; id < cell_ids; ++id) {
            all[id] = sss(id);
        }
        return all;
    }();
    const Tones channel = smoothed(channel_of(tones_of(samples, 0, offset, 0), pss(sequence)));
    Tones matched = tones_of(samples, 2, offset, 0);
    std::ranges::transform(matched, channel, matched.begin(), [](cf64 x, cf64 h) { return x * std::conj(h); });
    const double power = power_in(matched);
    std::vector<Detection> found;
    for (std::size_t id = sequence; id < cell_ids; id += 3) {
        const Tones votes = channel_of(matched, every_sss[id]);
        if (std::norm(std::accumulate(votes.begin(), votes.end(), cf64())) > least_sss_measure * power) {
            found.push_back(measured(samples, id, offset));
        }
    }
    return found;
}

}  // namespace clsignal::nr::core
