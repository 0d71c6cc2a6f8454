#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>
#include <iostream>

#include "support/sampling.hpp"

int main(int argc, char** argv) try {
    // The user's own records must not steer the tests. This folder can never exist.
    setenv("CLSIGNAL_TUNING_DIR", "/dev/null/tuning", 1);
    unsetenv("CLSIGNAL_TUNE");
    const std::size_t seed = clsignal::test::sample_seed();
    const int status = doctest::Context(argc, argv).run();
    if (status != 0) {
        std::cerr << "The tables were sampled with CLSIGNAL_TEST_SEED=" << seed << '\n';
    }
    return status;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
