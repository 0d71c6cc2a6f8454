// Channel estimation for one SS/PBCH block. The channel is a few echoes, which are found one after another.
// That model averages the noise over the whole block, and still follows a channel that is selective in frequency.
#pragma once

#include "clsignal/fft.hpp"
#include "nr/ssb_grid.hpp"

namespace clsignal::nr::core {

struct SsbChannel {
    Subcarriers response{};
    /// Each symbol has a phase of its own, from the transmitter's phase compensation and the frequency offset.
    std::array<cf32, ssb_symbols> phases{};
    /// The delay of the strongest path, in samples.
    double delay = 0;

    /// Returns the grid as it would arrive through this channel.
    [[nodiscard]] SsbGrid applied_to(SsbGrid sent) const;
};

/// Returns the sum of a[k] times the conjugate of b[k].
cf64 correlation(const Subcarriers& a, const Subcarriers& b);

class SsbChannelEstimator {
public:
    SsbChannelEstimator();

    /// `known` holds the elements that are known to have been sent, which include the SSS, and zero elsewhere.
    /// The response does not rest on the PSS, which a third of all other cells send too.
    SsbChannel estimate(const SsbGrid& received, const SsbGrid& known);

private:
    struct Observations;

    void fit_paths(Observations observations, SsbChannel& channel);
    double strongest_delay(const Subcarriers& residual);

    Fft<cf32> fft_;
};

}  // namespace clsignal::nr::core
