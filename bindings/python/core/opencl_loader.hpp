// The module defines the OpenCL functions that the library calls, so that the wheel needs no ICD loader to import.
#pragma once

#include <string>
#include <vector>

namespace clsignal::python {

/// Names the libraries of OpenCL runtimes that the system's loader does not know, such as those that pip installed.
/// The libraries are opened when the platforms are first listed. A later call has no effect.
void add_runtimes(const std::vector<std::string>& libraries);

}  // namespace clsignal::python
