// The self-test's problems for 5G NR.
#pragma once

#include <vector>

#include "dispatch/task.hpp"

namespace clsignal::nr::core {

std::vector<dispatch::Task> sample_tasks();

}  // namespace clsignal::nr::core
