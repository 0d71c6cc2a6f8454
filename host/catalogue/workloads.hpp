// Workloads with seeded data, for the entries of the catalogue.
#pragma once

#include <cstddef>

#include "catalogue/catalogue.hpp"
#include "clsignal/any.hpp"

namespace clsignal::catalogue {

/// Any stream or transform, with `samples` of white noise for each call.
Workload workload_of(const Context& context, AnyStream stream, std::size_t samples);
Workload workload_of(const Context& context, AnyTransform transform, std::size_t samples);

/// NR's operators have operands of their own kinds, and so make their own data.
Workload prepare_ldpc(const Context& context, Settings& settings);
Workload prepare_pdsch(const Context& context, Settings& settings);

}  // namespace clsignal::catalogue
