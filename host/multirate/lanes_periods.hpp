// The host's side of cl/multirate/lanes_periods.cl, which the strategies `bands` and `segments` share.
#pragma once

#include <cstddef>
#include <string>

#include "multirate/problem.hpp"

namespace clsignal::multirate {

struct Periods {
    std::size_t lanes;
    std::size_t outputs;         ///< In one period. A multiple of `up`, and at least `lanes`.
    std::size_t stretch;         ///< The input frames that a period stages, at least `lanes`.
    std::size_t spare_rows = 0;  ///< The vectors of scratch that the filter needs for itself.
    std::size_t loop_steps = 0;  ///< The filter's loop iterations in one period.
};

/// A recipe for the kernel of this name, without the filter's own defines and taps.
Recipe periods_recipe(const std::string& kernel, const Problem& problem, const Periods& periods,
                      const runtime::DeviceFacts& facts);

/// The cost of a typical call, in cycles, if the filter takes `filter_cycles` for one period.
double periods_cost(const Problem& problem, const Periods& periods, double filter_cycles,
                    const runtime::DeviceFacts& facts);

}  // namespace clsignal::multirate
