// How an array continues beyond its ends, for Convolution, Correlation and FiltFilt.
#pragma once

namespace clsignal {

/// The values that a filter sees beyond the ends of an array. Each example extends 1 2 4 by two samples at each end.
/// An extension that is longer than the array repeats the rule, as numpy.pad does.
enum class Edges {
    zeros,     ///< 0 0 | 1 2 4 | 0 0.
    odd,       ///< -2 0 | 1 2 4 | 6 7. Point reflection in the end sample, which continues a straight line.
    even,      ///< 4 2 | 1 2 4 | 2 1. Mirror reflection about the end sample, which is not repeated.
    constant,  ///< 1 1 | 1 2 4 | 4 4. The end sample is held.
    wrap       ///< 2 4 | 1 2 4 | 1 2. The array is periodic.
};

}  // namespace clsignal
