// Tags choose the runs that a test takes part in: TEST_CASE("ring: it keeps the order" * tag::asan * tag::tsan).
// A test without a tier tag runs in every `./dev test`. Each tag is also a CTest label.
#pragma once

#include <doctest/doctest.h>

#include <set>
#include <string>

namespace clsignal::test::tag {

/// A doctest decorator. A test has one suite, so the suite's name is the list of tags: --test-suite='*wide*'.
struct Tag {
    const char* name;
    bool skipped = false;

    void fill(doctest::detail::TestCase& test) const {
        static std::set<std::string> suites;
        const std::string earlier = test.m_test_suite;
        test.m_test_suite = suites.insert(earlier.empty() ? name : earlier + " " + name).first->c_str();
        test.m_skip = test.m_skip || skipped;
    }
};

/// Tier: a slow test. `./dev test` runs a share of these, which rotates with the seed.
inline constexpr Tag wide{"wide"};
/// Tier: a test that is small enough for Oclgrind. `./dev test --runtimes` always runs the test there.
/// On the default device the test rotates, as a wide test does.
inline constexpr Tag simulated{"simulated"};
/// Tier: a test that takes minutes. Only `./dev test --all` runs it, in one process for each core.
inline constexpr Tag exhaustive{"exhaustive", true};
/// Tier: a test that needs the test driver, tests/card/driver.cpp. CTest runs these tests together on each card.
inline constexpr Tag on_card{"on-card", true};

/// `./dev sanitize` runs the test under AddressSanitizer and UndefinedBehaviorSanitizer.
/// It suits a test of host code. A test that varies only the kernels gains nothing.
inline constexpr Tag asan{"asan"};
/// `./dev sanitize` runs the test under ThreadSanitizer.
inline constexpr Tag tsan{"tsan"};

}  // namespace clsignal::test::tag
