// A convolution whose input continues beyond its edges: an Extension along each axis, and then a valid convolution.
#pragma once

#include "families/fft.hpp"

namespace clsignal::fft {

/// `options` has been checked, and has a kernel_shape that is longer than 1 along some axis. The mode is not `valid`.
ArrayOperatorPtr make_extended_convolution(runtime::Engine& engine, SampleType input, AnyConstSpan kernel,
                                           const ConvolutionOptions& options, KernelUse use);

}  // namespace clsignal::fft
