// The entry points of host/fft/.
#pragma once

#include "clsignal/convolution.hpp"
#include "clsignal/fft.hpp"
#include "clsignal/spectral_filter.hpp"
#include "families/operators.hpp"

namespace clsignal::fft {

enum class KernelUse { convolve, correlate };

ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType samples, SampleType bins,
                                const FftOptions& options);
ArrayOperatorPtr make_transform(runtime::Engine& engine, SampleType input, const SpectralFilterOptions& options);
ArrayOperatorPtr make_linear_convolution(runtime::Engine& engine, SampleType input, AnyConstSpan kernel,
                                         ConvolutionOptions options, KernelUse use);
std::vector<dispatch::Task> self_test_tasks();

}  // namespace clsignal::fft
