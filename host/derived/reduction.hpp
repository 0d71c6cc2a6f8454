// How each transform reduces to an FFT. The kernels and the native path both run this one description:
//
//   samples -> reordering -> input factors -> FFT, or FFT convolution -> output factors -> reordering -> samples
//
// The values that enter and leave the FFT are its elements.
#pragma once

#include <cstddef>
#include <vector>

#include "common/values.hpp"
#include "derived/problem.hpp"

namespace clsignal::derived {

enum class Part { real, imaginary };

/// A piece of a reordering, which pairs one part of `count` consecutive elements with evenly spaced real samples.
/// Element first + i corresponds to `sign` times the sample at sample + i step.
struct Segment {
    Part part;
    std::ptrdiff_t first;
    std::ptrdiff_t count;
    std::ptrdiff_t sample;
    std::ptrdiff_t step;  ///< 1, -1, 2 or -2.
    int sign = 1;
};

/// What lies between a line's samples and the FFT's elements, at the input or at the output.
struct Mapping {
    /// Empty if the samples are the first elements, in order. An input part that no segment covers is zero.
    std::vector<Segment> segments{};
    /// The length of the table of factors, which covers every element in use. 0 if there is no table.
    std::size_t factors = 0;
};

struct Reduction {
    fft::TransformKind fft_kind;
    std::size_t fft_size;
    Mapping input{};
    Mapping output{};
};

/// The values that a Reduction multiplies by.
struct Tables {
    Values input_factors{};
    /// For a convolution, the factor of each bin, which includes the inverse FFT's scale.
    Values response{};
    Values output_factors{};
};

Reduction reduction_of(const Problem& problem);

/// A fast FFT size at which a convolution of so many inputs gives so many outputs without aliasing.
std::size_t convolution_size(std::size_t inputs, std::size_t outputs);

/// The Tables::response of a circular convolution with these taps.
Values response_of(Values taps);

Reduction trigonometric_reduction(const Problem& problem);
/// The tables of the unscaled transform.
Tables trigonometric_tables(const Problem& problem);

Reduction hilbert_reduction(const Problem& problem);
Tables hilbert_tables(const Problem& problem);

Reduction chirp_z_reduction(const Problem& problem);

}  // namespace clsignal::derived
