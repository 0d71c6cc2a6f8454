// Runs one FIR strategy as a stream and checks it against the definition.
#pragma once

#include <cstddef>
#include <string>

#include "fir/problem.hpp"
#include "support/testing.hpp"

namespace clsignal::test {

/// Every `decimation`-th sample of the full convolution, by the direct sum in long double.
Signal direct_sum(const Signal& input, const Signal& taps, std::size_t decimation = 1);

struct FirCase {
    fir::Problem problem{};
    std::string strategy{};
    dispatch::Parameters parameters{};
    std::size_t frames = 6000;
    std::string method{};  ///< Unlike a strategy, a method leaves a filter both paths.
};

/// Feeds white noise in random chunks, through host and device calls at odd offsets between canaries, and flushes.
void check_stream(const Context& context, const FirCase& test);

/// The native strategies need no build, and so take every problem with every instruction set.
void check_natively(const std::vector<fir::Problem>& problems, std::size_t frames);

/// The problem of this input type under real or complex taps.
fir::Problem fir_problem(SampleType input, std::size_t taps, bool complex_taps, std::size_t decimation = 1);

}  // namespace clsignal::test
