// self_test() on any tasks.
#pragma once

#include <span>
#include <vector>

#include "clsignal/self_test.hpp"
#include "dispatch/task.hpp"

namespace clsignal::selftest {

std::vector<SelfTestResult> check_all(runtime::Engine& engine, std::span<const dispatch::Task> tasks,
                                      const SelfTestOptions& options);

}  // namespace clsignal::selftest
