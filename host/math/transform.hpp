// An FFT on the host, which computes the spectra in the kernels' tables.
#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace clsignal::math {

/// The unscaled forward DFT, in place. It is fast only for sizes with small prime factors.
void transform(std::vector<std::complex<double>>& values);

/// The unscaled forward DFT along every axis of a row-major array, in place.
void transform(std::vector<std::complex<double>>& values, std::span<const std::size_t> shape);

}  // namespace clsignal::math
