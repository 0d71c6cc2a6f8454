// The filters of a resampler that is given a quality level or a real ratio in place of taps.
//
// A real ratio takes three kinds of stage:
// 1. Coarse decimators, with wide transition bands, remove most of any excess rate.
// 2. One sharp filter sets the band, and leaves the signal oversampled by at least two.
// 3. An interpolator reads that signal at the outputs' positions. The oversampling lets its kernel be short.
#pragma once

#include <cstddef>
#include <vector>

#include "clsignal/multirate.hpp"
#include "stream/taps.hpp"

namespace clsignal::multirate {

/// What a quality level promises. The band ends at the lower of the input's and the output's Nyquist frequencies.
struct QualityLevel {
    double pass_band;  ///< The flat fraction of the band.
    double attenuation_db;
};

/// Refuses a value that is no enumerator.
QualityLevel level_of(ResamplerQuality quality);

/// The taps that resample by up / down in one stage.
stream::Taps rational_taps(std::size_t up, std::size_t down, const QualityLevel& level);

/// The output rates over the input rate that a resampler must serve.
struct RatioRange {
    double lowest;
    double highest;
};

struct RationalStage {
    std::size_t up;
    std::size_t down;
    stream::Taps taps;
};

/// The stages before the interpolator. Their output rate is below three times the lowest output rate.
std::vector<RationalStage> rational_stages(RatioRange range, const QualityLevel& level);

/// A Kaiser-windowed sinc for a signal that is oversampled by two, as a piecewise polynomial.
/// Each frame is divided into `phases` intervals.
struct InterpolationKernel {
    static constexpr std::size_t phase_bits = 5;
    static constexpr std::size_t phases = std::size_t{1} << phase_bits;

    std::size_t taps = 16;
    std::size_t degree = 2;

    /// In frames.
    [[nodiscard]] double delay() const { return static_cast<double>(taps) / 2; }
    /// The polynomials' coefficients. The argument of a polynomial runs from 0 to 1 over its interval.
    [[nodiscard]] stream::Taps coefficients() const;
    /// The index of a coefficient in the weight of the frame that is `age` frames before the newest frame.
    /// An age of `taps` or more gives an index past the end.
    [[nodiscard]] std::size_t index_of(std::size_t age, std::size_t phase, std::size_t power) const {
        return (age * phases + phase) * (degree + 1) + power;
    }
};

/// The cheapest kernel whose errors are well below the level's attenuation.
InterpolationKernel interpolation_kernel(const QualityLevel& level);

}  // namespace clsignal::multirate
