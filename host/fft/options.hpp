// From the public options to what a Transform is made of. Each function refuses bad options by name.
#pragma once

#include "clsignal/fft.hpp"
#include "clsignal/spectral_filter.hpp"
#include "fft/transform.hpp"

namespace clsignal::fft {

void require_matching_detector(Detect detect, SampleType bins);

Setup fft_setup(SampleType samples, SampleType bins, const FftOptions& options);

/// A filter over `shape` that changes nothing yet, with packed arrays at both ends.
Setup filter_setup(SampleType input, const Shape& shape, std::size_t batch, const std::optional<double>& zero_point);

Setup spectral_filter_setup(SampleType input, const SpectralFilterOptions& options);

detail::RawTransform make_transform(const Context& context, const Setup& setup);

}  // namespace clsignal::fft
