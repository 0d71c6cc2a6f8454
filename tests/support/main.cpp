#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
    // The user's own records must not steer the tests. This folder can never exist.
    setenv("CLSIGNAL_TUNING_DIR", "/dev/null/tuning", 1);
    unsetenv("CLSIGNAL_TUNE");
    return doctest::Context(argc, argv).run();
}
