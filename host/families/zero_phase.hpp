// The entry points of host/zero_phase/.
#pragma once

#include <span>

#include "clsignal/filtfilt.hpp"
#include "families/operators.hpp"

namespace clsignal::zero_phase {

ArrayOperatorPtr make_filter(runtime::Engine& engine, SampleType input, AnyConstSpan taps,
                             const FiltFiltOptions& options);
ArrayOperatorPtr make_filter(runtime::Engine& engine, SampleType input, std::span<const Section> sections,
                             const FiltFiltOptions& options);

}  // namespace clsignal::zero_phase
