// The entry points of host/iir/.
#pragma once

#include <span>

#include "clsignal/iir.hpp"
#include "families/operators.hpp"

namespace clsignal::iir {

StreamPtr make_filter(runtime::Engine& engine, SampleType input, std::span<const Section> sections,
                      const IirOptions& options);

}  // namespace clsignal::iir
