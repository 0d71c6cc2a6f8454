#include "nr/ssb_channel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nr/ssb_modem.hpp"

namespace clsignal::nr::core {
namespace {

constexpr std::size_t most_paths = 24;
// A further path must be this many times stronger than the noise in its estimate. Noise passes once in 30 searches.
constexpr double least_path_measure = 7;
// The power delay profile has two points for each sample of delay.
constexpr std::size_t profile_size = 2 * sync_symbol;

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

Subcarriers matched(Subcarriers received, const Subcarriers& known) {
    std::ranges::transform(received, known, received.begin(), [](cf32 y, cf32 x) { return y * std::conj(x); });
    return received;
}

void estimate_phases(const SsbGrid& received, const SsbGrid& known, SsbChannel& channel) {
    for (std::size_t symbol = 0; symbol < ssb_symbols; ++symbol) {
        const cf64 gain = correlation(matched(received.at(symbol), known.at(symbol)), channel.response);
        channel.phases.at(symbol) = cf32(std::polar(1.0, std::arg(gain)));
    }
}

}  // namespace

cf64 correlation(const Subcarriers& a, const Subcarriers& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), cf64(), std::plus(),
                              [](cf64 x, cf64 y) { return x * std::conj(y); });
}

SsbGrid SsbChannel::applied_to(SsbGrid sent) const {
    for (std::size_t symbol = 0; symbol < ssb_symbols; ++symbol) {
        std::ranges::transform(sent.at(symbol), response, sent.at(symbol).begin(),
                               [phase = phases.at(symbol)](cf32 x, cf32 h) { return x * h * phase; });
    }
    return sent;
}

// For each subcarrier, the sum and the number of its least-squares estimates.
struct SsbChannelEstimator::Observations {
    Subcarriers sums{};
    std::array<float, ssb_subcarriers> counts{};

    void add(const Subcarriers& received, const Subcarriers& known, cf32 phase) {
        for (std::size_t k = 0; k < ssb_subcarriers; ++k) {
            sums.at(k) += received.at(k) * std::conj(known.at(k) * phase);
            counts.at(k) += std::norm(known.at(k));
        }
    }

    // The power of one estimate, which is the noise once all paths have been removed.
    [[nodiscard]] double mean_power() const {
        double power = 0;
        double observed = 0;
        for (std::size_t k = 0; k < ssb_subcarriers; ++k) {
            if (counts.at(k) > 0) {
                power += std::norm(cf64(sums.at(k))) / static_cast<double>(counts.at(k));
                ++observed;
            }
        }
        return power / observed;
    }
};

SsbChannelEstimator::SsbChannelEstimator() : fft_(Context("native"), {.shape = {profile_size}}) {}

SsbChannel SsbChannelEstimator::estimate(const SsbGrid& received, const SsbGrid& known) {
    // The SSS's symbol gives a first response, which aligns the phases of the other symbols.
    SsbChannel channel;
    Observations observations;
    observations.add(received[sss_symbol], known[sss_symbol], 1);
    fit_paths(observations, channel);
    estimate_phases(received, known, channel);

    if (known[sss_symbol - 1] != Subcarriers{}) {
        for (const std::size_t symbol : {sss_symbol - 1, sss_symbol + 1}) {
            observations.add(received.at(symbol), known.at(symbol), channel.phases.at(symbol));
        }
        fit_paths(observations, channel);
        estimate_phases(received, known, channel);
    }
    return channel;
}

// Matching pursuit: takes the strongest path out of the observations, until only noise is left.
void SsbChannelEstimator::fit_paths(Observations observations, SsbChannel& channel) {
    const double count = std::accumulate(observations.counts.begin(), observations.counts.end(), 0.0);
    channel.response = {};
    for (std::size_t path = 0; path < most_paths; ++path) {
        const double delay = strongest_delay(observations.sums);
        const Subcarriers ramp = delay_response(delay);
        const cf64 gain = correlation(observations.sums, ramp) / count;
        if (path == 0) {
            channel.delay = delay;
        } else if (!(std::norm(gain) * count > least_path_measure * observations.mean_power())) {
            break;
        }
        for (std::size_t k = 0; k < ssb_subcarriers; ++k) {
            const cf32 term = cf32(gain) * ramp.at(k);
            channel.response.at(k) += term;
            observations.sums.at(k) -= observations.counts.at(k) * term;
        }
    }
}

// Looks up to one cyclic prefix early and late.
double SsbChannelEstimator::strongest_delay(const Subcarriers& residual) {
    std::array<cf32, profile_size> bins{};
    std::array<cf32, profile_size> profile;
    for (std::size_t k = 0; k < ssb_subcarriers; ++k) {
        bins.at(bin_of(k, profile_size)) = residual.at(k);
    }
    fft_.inverse(bins, profile);
    constexpr std::size_t reach = 2 * sync_prefix;
    std::ranges::rotate(profile, profile.end() - reach);
    const auto* peak = std::max_element(profile.begin(), profile.begin() + 2 * reach + 1,
                                        [](cf64 a, cf64 b) { return std::norm(a) < std::norm(b); });
    const double coarse = 0.5 * static_cast<double>(peak - profile.begin()) - sync_prefix;
    return refine_peak(coarse, 0.25,
                       [&](double delay) { return std::norm(correlation(residual, delay_response(delay))); });
}

}  // namespace clsignal::nr::core
