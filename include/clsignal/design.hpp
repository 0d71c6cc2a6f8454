// Windows and linear-phase filter design. Frequencies are in cycles per sample, between 0 and 0.5.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "clsignal/any/span.hpp"
#include "clsignal/export.hpp"
#include "clsignal/types.hpp"

namespace clsignal {

struct KaiserOptions {
    /// The width of each transition band, which is centred on its cut-off. 0 means a fifth of the lowest cut-off,
    /// or less where that would not fit.
    double transition = 0;
    /// How far the stop band lies below the pass band, from 20 to 200. The pass band's ripple is as small.
    double attenuation_db = 80;
};

/// As scipy.signal.get_window has them.
enum class WindowKind {
    boxcar,
    hann,
    hamming,
    blackman,
    blackman_harris,
    nuttall,
    flat_top,
    bartlett,
    cosine,
    kaiser,
    gaussian,
    tukey
};

struct WindowOptions {
    /// Kaiser's beta, a Gaussian's standard deviation in samples, or the tapered share of Tukey's, which is 0.5 unless
    /// set.
    std::optional<double> parameter{};
    bool symmetric = false;  ///< For filter design. The default is periodic, for spectra.
};

struct RootRaisedCosineOptions {
    double samples_per_symbol = 0;
    double rolloff = 0.35;
    std::size_t symbols = 12;  ///< The whole length.
};

struct FilterBand {
    double low = 0;
    double high = 0;
    double gain = 0;
    double weight = 1;  ///< The ripple is in inverse proportion to it.
};

namespace detail {

enum class Band { lowpass, highpass, bandpass };

CLSIGNAL_API std::vector<double> kaiser(Band band, double low, double high, const KaiserOptions& options);

CLSIGNAL_API std::vector<double> window(WindowKind kind, std::size_t size, const WindowOptions& options);
CLSIGNAL_API std::vector<double> resampling_taps(std::size_t up, std::size_t down);
CLSIGNAL_API std::vector<double> root_raised_cosine(const RootRaisedCosineOptions& options);
CLSIGNAL_API std::vector<double> equiripple(std::size_t taps, std::span<const FilterBand> bands);
CLSIGNAL_API std::vector<cf64> frequency_response(AnyConstSpan taps, std::span<const double> frequencies);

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

/// Each Kaiser design has an odd number of symmetric taps, so it delays by (size - 1) / 2 samples. The gain is one in
/// the pass band and a half at a cut-off.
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

template <std::floating_point T = float>
std::vector<T> make_window(WindowKind kind, std::size_t size, const WindowOptions& options = {}) {
    return detail::rounded<T>(detail::window(kind, size, options));
}

/// The filter of scipy.signal.resample_poly, with a gain of `up`. The ratio is taken as it is given.
template <std::floating_point T = float>
std::vector<T> resampling_taps(std::size_t up, std::size_t down) {
    return detail::rounded<T>(detail::resampling_taps(up, down));
}

/// An odd number of taps whose squares sum to one.
template <std::floating_point T = float>
std::vector<T> root_raised_cosine(const RootRaisedCosineOptions& options) {
    return detail::rounded<T>(detail::root_raised_cosine(options));
}

/// The symmetric taps with the least worst weighted error in the bands, as scipy.signal.remez gives them.
template <std::floating_point T = float>
std::vector<T> equiripple(std::size_t taps, const std::vector<FilterBand>& bands) {
    return detail::rounded<T>(detail::equiripple(taps, bands));
}

/// The complex gain at each frequency, which may be negative.
template <detail::TapsFor<cf64> R = std::initializer_list<double>>
std::vector<cf64> frequency_response(const R& taps, const std::vector<double>& frequencies) {
    return detail::frequency_response(taps, frequencies);
}

}  // namespace clsignal
