// From the public options to what a Transform is made of. Each function refuses bad options by name.
#pragma once

#include "clsignal/fft.hpp"
#include "fft/transform.hpp"

namespace clsignal::fft {

/// Refuses a type of bins that does not suit the samples and the detector.
void validate_bins(SampleType samples, SampleType bins, Detect detect);

Setup fft_setup(SampleType samples, SampleType bins, const FftOptions& options);

/// A filter over `shape` that changes nothing yet, with packed arrays at both ends.
Setup filter_setup(SampleType input, const Shape& shape, std::size_t batch, const std::optional<double>& zero_point);

}  // namespace clsignal::fft
