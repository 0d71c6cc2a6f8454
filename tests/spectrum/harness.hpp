// The definitions of the spectra, and the contexts in which their tables of cases run.
#pragma once

#include <functional>
#include <vector>

#include "fft/harness.hpp"
#include "support/streams.hpp"

namespace clsignal::test {

/// SciPy's periodic Hann window.
std::vector<double> hann_weights(std::size_t size);

/// The segment without its mean, or without its least-squares line.
Signal detrended(Signal segment, Detrend detrend);

/// The spectrum of each whole segment of `input`, with all of its fft_size bins, unshifted and unscaled.
/// The options must give `hop` and `fft_size`, and have the default window.
std::vector<Signal> segment_spectra(const Signal& input, const StftOptions& options);

/// Appends the mean of scale conj(x) y in one bin, for every `averages` spectra and for those that are left over.
void append_mean_products(Signal& means, const std::vector<Signal>& x, const std::vector<Signal>& y, std::size_t bin,
                          std::size_t averages, double scale);

/// A run's output in one sequence: bin after bin of each channel, each with all its frames.
Signal all_outputs(const StreamRun& run);

/// Runs every case natively with each instruction set.
/// Runs a sample of the cases in each family of kernels, on streams that change path at `crossover` frames.
void for_cases(std::size_t cases, std::size_t crossover, const std::function<void(const Context&, std::size_t)>& check);

}  // namespace clsignal::test
