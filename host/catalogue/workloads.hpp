// Workloads with seeded data, for the entries of the catalogue.
#pragma once

#include <cstddef>

#include "catalogue/catalogue.hpp"
#include "clsignal/any/stream.hpp"
#include "clsignal/any/transform.hpp"

namespace clsignal::catalogue {

/// Any stream or transform, with `samples` of white noise for each call.
Workload workload_of(const Context& context, AnyStream stream, std::size_t samples);
Workload workload_of(const Context& context, AnyTransform transform, std::size_t samples);

}  // namespace clsignal::catalogue
