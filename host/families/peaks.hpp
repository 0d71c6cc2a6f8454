// The entry points of host/peaks/.
#pragma once

#include "families/operators.hpp"

namespace clsignal::peaks {

std::vector<dispatch::Task> self_test_tasks();

}  // namespace clsignal::peaks
