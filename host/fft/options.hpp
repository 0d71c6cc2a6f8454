// Converts the public options to a Transform's Setup. Each function refuses a bad option, and names it in the error.
#pragma once

#include "clsignal/fft.hpp"
#include "fft/transform.hpp"

namespace clsignal::fft {

inline constexpr std::size_t max_batch = std::size_t{1} << 40;

struct Scales {
    double forward;
    double inverse;
};

/// The scale of each direction, for a transform whose unscaled round trip multiplies by `points`.
Scales scales_for(Norm norm, std::size_t points);

/// Refuses a type of bins that does not suit the samples and the detector.
void validate_bins(SampleType samples, SampleType bins, Detect detect);

Setup fft_setup(SampleType samples, SampleType bins, const FftOptions& options);

/// The setup of a spectral filter with packed input and output. The caller adds the response or the spectrum function.
Setup filter_setup(SampleType input, const Shape& shape, std::size_t batch, const std::optional<double>& zero_point);

}  // namespace clsignal::fft
