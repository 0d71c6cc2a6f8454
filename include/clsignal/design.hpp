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

/// The specification of a filter that is designed with a Kaiser window. The number of taps follows from the fields.
struct KaiserOptions {
    /// The width of each transition band, in cycles per sample. A transition band is centred on its cut-off.
    /// 0 means a fifth of the lowest cut-off, or less if that width does not fit.
    double transition = 0;
    /// The stop-band attenuation in dB, from 20 to 200. Rounding the taps to float limits it to about 140 dB.
    /// The pass-band ripple is at most 10^(-attenuation_db / 20).
    double attenuation_db = 80;
};

/// The window functions of make_window(), defined as in scipy.signal.get_window.
enum class WindowKind {
    boxcar,           ///< Rectangular: every weight is 1.
    hann,             ///< Raised cosine that falls to zero at the ends.
    hamming,          ///< Raised cosine with the coefficients 0.54 and 0.46.
    blackman,         ///< Three-term Blackman.
    blackman_harris,  ///< Minimum four-term Blackman-Harris.
    nuttall,          ///< Nuttall's minimum four-term Blackman-Harris.
    flat_top,         ///< Five-term flat top, for measuring the amplitude of tones.
    bartlett,         ///< Triangle that falls to zero at the ends.
    cosine,           ///< Half a period of a sine.
    kaiser,           ///< Kaiser. Needs beta as WindowOptions::parameter.
    gaussian,         ///< Gaussian. Needs the standard deviation as WindowOptions::parameter.
    tukey             ///< Flat, with cosine tapers at the ends.
};

/// The shape parameter and the symmetry of a window.
struct WindowOptions {
    /// For `kaiser`: beta, from 0 to 500. Required.
    /// For `gaussian`: the standard deviation in samples, above 0. Required.
    /// For `tukey`: the fraction of the window that is tapered, from 0 to 1. The default is 0.5.
    /// For every other window, the parameter must be left unset.
    std::optional<double> parameter{};
    /// True gives a symmetric window, for filter design. False gives a periodic window, for spectral analysis.
    bool symmetric = false;
};

/// The specification of a root-raised-cosine pulse.
struct RootRaisedCosineOptions {
    /// The oversampling factor, at least 1. It need not be an integer. Required.
    double samples_per_symbol = 0;
    /// The excess bandwidth as a fraction of the symbol rate, from 0 to 1.
    double rolloff = 0.35;
    /// The length of the whole pulse in symbols, from 1 to 2^20. The pulse must have fewer than 2^22 taps.
    std::size_t symbols = 12;
};

/// One pass band or stop band of an equiripple() design.
struct FilterBand {
    double low = 0;     ///< The lower edge, in cycles per sample, at least 0.
    double high = 0;    ///< The upper edge, in cycles per sample, above `low` and at most 0.5.
    double gain = 0;    ///< The desired linear gain: 1 for a pass band, 0 for a stop band.
    double weight = 1;  ///< The weight of the band's error, above 0. Twice the weight gives half the ripple.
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

/// Designs a low-pass FIR filter with a Kaiser window. `cutoff` is in cycles per sample, between 0 and 0.5.
/// The gain is 1 in the pass band and 0.5 at the cut-off.
/// Returns an odd number N of symmetric taps, so the group delay is (N - 1) / 2 samples.
template <std::floating_point T = float>
std::vector<T> kaiser_lowpass(double cutoff, const KaiserOptions& options = {}) {
    return detail::rounded<T>(detail::kaiser(detail::Band::lowpass, cutoff, cutoff, options));
}

/// Designs a high-pass FIR filter with a Kaiser window. `cutoff` is in cycles per sample, between 0 and 0.5.
/// The gain is 1 in the pass band and 0.5 at the cut-off.
/// Returns an odd number N of symmetric taps, so the group delay is (N - 1) / 2 samples.
template <std::floating_point T = float>
std::vector<T> kaiser_highpass(double cutoff, const KaiserOptions& options = {}) {
    return detail::rounded<T>(detail::kaiser(detail::Band::highpass, cutoff, cutoff, options));
}

/// Designs a band-pass FIR filter with a Kaiser window. The cut-offs are in cycles per sample, between 0 and 0.5.
/// The gain is 1 in the pass band and 0.5 at each cut-off.
/// The taps are real, so the band from -high to -low passes too.
/// Returns an odd number N of symmetric taps, so the group delay is (N - 1) / 2 samples.
template <std::floating_point T = float>
std::vector<T> kaiser_bandpass(double low, double high, const KaiserOptions& options = {}) {
    return detail::rounded<T>(detail::kaiser(detail::Band::bandpass, low, high, options));
}

/// Returns the `size` weights of a window, as scipy.signal.get_window does. `size` is from 1 to 2^26.
template <std::floating_point T = float>
std::vector<T> make_window(WindowKind kind, std::size_t size, const WindowOptions& options = {}) {
    return detail::rounded<T>(detail::window(kind, size, options));
}

/// Designs the low-pass filter that scipy.signal.resample_poly uses to resample by up / down.
/// The pass-band gain is `up`. Each of `up` and `down` is from 1 to 65536, and the ratio is not reduced.
/// Returns 20 max(up, down) + 1 taps, or the single tap 1 if both `up` and `down` are 1.
template <std::floating_point T = float>
std::vector<T> resampling_taps(std::size_t up, std::size_t down) {
    return detail::rounded<T>(detail::resampling_taps(up, down));
}

/// Designs a root-raised-cosine filter for pulse shaping or matched filtering.
/// Returns an odd number of symmetric taps with unit energy: the squares of the taps sum to 1.
template <std::floating_point T = float>
std::vector<T> root_raised_cosine(const RootRaisedCosineOptions& options) {
    return detail::rounded<T>(detail::root_raised_cosine(options));
}

/// Designs a linear-phase FIR filter by the Parks-McClellan algorithm, as scipy.signal.remez does.
/// Returns the symmetric taps that minimise the largest weighted error in the bands.
/// `taps` is the filter's length, from 3 to 4095. An even length cannot pass 0.5 cycles per sample.
/// There are 1 to 64 bands, in rising order, with a gap between neighbours.
/// Throws if the design does not converge.
template <std::floating_point T = float>
std::vector<T> equiripple(std::size_t taps, const std::vector<FilterBand>& bands) {
    return detail::rounded<T>(detail::equiripple(taps, bands));
}

/// Returns a FIR filter's complex gain at each frequency f: the sum over k of taps[k] exp(-2 pi i f k).
/// Frequencies are in cycles per sample, and may be negative.
template <detail::TapsFor<cf64> R = std::initializer_list<double>>
std::vector<cf64> frequency_response(const R& taps, const std::vector<double>& frequencies) {
    return detail::frequency_response(taps, frequencies);
}

}  // namespace clsignal
