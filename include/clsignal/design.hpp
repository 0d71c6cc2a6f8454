// Linear-phase filter design by the Kaiser window. Frequencies are in cycles per sample, between 0 and 0.5.
#pragma once

#include <concepts>
#include <vector>

#include "clsignal/export.hpp"

namespace clsignal {

struct KaiserOptions {
    /// The width of each transition band, which is centred on its cut-off. 0 means a fifth of the lowest cut-off,
    /// or less where that would not fit.
    double transition = 0;
    /// How far the stop band lies below the pass band, from 20 to 200. The pass band's ripple is as small.
    double attenuation_db = 80;
};

namespace detail {

enum class Band { lowpass, highpass, bandpass };

CLSIGNAL_API std::vector<double> kaiser(Band band, double low, double high, const KaiserOptions& options);

template <class T>
std::vector<T> rounded(const std::vector<double>& taps) {
    std::vector<T> result;
    result.reserve(taps.size());
    for (const double tap : taps) {
        result.push_back(static_cast<T>(tap));
    }
    return result;
}

}  // namespace detail

/// Each design has an odd number of symmetric taps, so it delays by (size - 1) / 2 samples. The gain is one in the
/// pass band and a half at a cut-off.
template <std::floating_point T = float>
std::vector<T> kaiser_lowpass(double cutoff, const KaiserOptions& options = {}) {
    return detail::rounded<T>(detail::kaiser(detail::Band::lowpass, cutoff, cutoff, options));
}

template <std::floating_point T = float>
std::vector<T> kaiser_highpass(double cutoff, const KaiserOptions& options = {}) {
    return detail::rounded<T>(detail::kaiser(detail::Band::highpass, cutoff, cutoff, options));
}

/// The taps are real, so the band from -high to -low passes too.
template <std::floating_point T = float>
std::vector<T> kaiser_bandpass(double low, double high, const KaiserOptions& options = {}) {
    return detail::rounded<T>(detail::kaiser(detail::Band::bandpass, low, high, options));
}

}  // namespace clsignal
