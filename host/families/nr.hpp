// The entry points of host/nr/.
#pragma once

#include "families/operators.hpp"

namespace clsignal::nr::core {

std::vector<dispatch::Task> ldpc_tasks();
std::vector<dispatch::Task> polar_tasks();
/// Covers the NR kernels other than those of the LDPC and polar codes.
std::vector<dispatch::Task> receiver_tasks();

}  // namespace clsignal::nr::core
