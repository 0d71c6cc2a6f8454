// The entry points of host/iir/.
#pragma once

#include <span>

#include "clsignal/iir.hpp"
#include "families/operators.hpp"

namespace clsignal::iir {

StreamPtr make_filter(runtime::Engine& engine, SampleType input, std::span<const Section> sections,
                      const IirOptions& options);
/// A stable cascade of this length, for trials and benchmarks.
std::vector<Section> trial_sections(std::size_t count);
std::vector<dispatch::Task> self_test_tasks();

}  // namespace clsignal::iir
