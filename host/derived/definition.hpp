// A transform's output by its defining sum, for the trial. It shares nothing with the kernels or their tables.
#pragma once

#include <complex>
#include <cstddef>

#include "derived/chirp_z.hpp"
#include "dispatch/fixture.hpp"
#include "math/roots.hpp"

namespace clsignal::derived {

/// The contour of a trial, which is a zoom FFT from 1/8 to 3/8 of a cycle per sample.
Contour trial_contour(const Problem& problem);

/// Gives any sample of the unscaled output of a call. A result in dB is given as a magnitude.
class Definition {
public:
    /// The arguments must outlive the Definition.
    Definition(const Problem& problem, const dispatch::Samples& input);

    std::complex<double> operator()(std::size_t index) const;

private:
    /// The weight of input sample n in output sample k of one channel.
    [[nodiscard]] std::complex<double> weight(std::size_t k, std::size_t n) const;
    [[nodiscard]] double trigonometric_weight(std::size_t k, std::size_t n) const;
    [[nodiscard]] std::complex<double> analytic_weight(std::size_t lag) const;

    const Problem& problem_;
    const dispatch::Samples& input_;
    math::Roots roots_;
};

}  // namespace clsignal::derived
