// The contour of a chirp z-transform, and the tables that follow from the contour.
#pragma once

#include <cstddef>

#include "derived/reduction.hpp"

namespace clsignal::derived {

/// A complex number as its logarithm, from which high powers follow without the error of repeated products.
/// The angle is turns / divisor, so that the step of a DFT or of a zoom FFT needs no rounding.
struct Logarithm {
    long double of_magnitude = 0;
    long double turns = 0;
    std::size_t divisor = 1;
};

/// The points a w^-k.
struct Contour {
    Logarithm a{};
    Logarithm w{};
};

/// Refuses options that give no contour, and a spiral whose powers overflow the problem's precision.
Contour checked_contour(const Problem& problem, const ChirpZOptions& options);

Tables chirp_z_tables(const Problem& problem, const Contour& contour);

}  // namespace clsignal::derived
