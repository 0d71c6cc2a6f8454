// For tests of limits that must be set before OpenCL starts.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

#include "support/workspace.hpp"

namespace clsignal::test {

inline bool is_child_process() { return std::getenv("CLSIGNAL_TEST_CHILD") != nullptr; }

/// Runs the current test again in a new process, after the shell commands in `setup`, and checks that it passes.
inline Outcome rerun_in_child(const std::string& setup) {
    const Workspace workspace;
    const ScopedVariable name("CLSIGNAL_TEST_CHILD", doctest::getContextOptions()->currentTest->m_name);
    // doctest splits a filter at its commas.
    Outcome outcome = workspace.run(setup + "\nclsignal-tests --test-case=\"${CLSIGNAL_TEST_CHILD//,/?}\"");
    INFO(setup, "\n", outcome.out, outcome.err);
    CHECK(outcome.status == 0);
    CHECK(contains(outcome.out, " 1 passed | 0 failed"));
    return outcome;
}

}  // namespace clsignal::test
