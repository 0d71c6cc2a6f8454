// A transform's output by its definition, for the trial. It shares nothing with the kernels or their tables.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "common/values.hpp"
#include "dispatch/fixture.hpp"
#include "fft/problem.hpp"

namespace clsignal::fft {

/// The delay along each axis that a trial's response stands for. It moves input into the part of the output that is
/// kept.
Shape trial_delays(const Problem& problem);

/// Gives one stored element of the output. Elements are numbered as for IoLayout::offset_of().
///
/// Transforms are unscaled, and a result in dB is given as a magnitude.
/// A filter with a response delays by trial_delays(). Any other filter conjugates the spectrum.
/// The input of a real inverse must have zeros in the bins that are their own mirror images.
class Definition {
public:
    /// `window` is empty, or has one weight for each stored input element. All arguments must outlive the Definition.
    Definition(const Problem& problem, const dispatch::Samples& input, const std::vector<double>& window);

    std::complex<double> operator()(std::size_t element) const;

private:
    [[nodiscard]] std::complex<double> direct_sum(std::size_t axis, std::size_t offset, std::size_t stored_element,
                                                  const Shape& bin) const;
    [[nodiscard]] std::complex<double> filtered(std::size_t array, const Shape& position) const;

    const Problem& problem_;
    const dispatch::Samples& input_;
    const std::vector<double>& window_;
    Shape delays_;
    std::vector<Values> phasors_;  ///< The roots of unity for each axis.
};

}  // namespace clsignal::fft
