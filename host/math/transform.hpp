// The host's own transform, for the spectra that go into kernels' tables.
#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace clsignal::math {

/// The unscaled forward transform, in place. It is quick only for sizes with small factors.
void transform(std::vector<std::complex<double>>& values);

/// The same along every axis of a row-major array.
void transform(std::vector<std::complex<double>>& values, std::span<const std::size_t> shape);

}  // namespace clsignal::math
