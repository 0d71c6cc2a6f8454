// The operator behind Iir.
#pragma once

#include <span>

#include "families/operators.hpp"
#include "iir/problem.hpp"

namespace clsignal::iir {

/// `sections` has the problem's number of sections.
StreamPtr make_constrained(runtime::Engine& engine, const Problem& problem, std::span<const Section> sections,
                           const dispatch::Constraints& constraints, double zero_point);

}  // namespace clsignal::iir
