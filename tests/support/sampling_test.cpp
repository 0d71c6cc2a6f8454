// The promises that the sampled tables rely on.
#include <set>
#include <stdexcept>

#include "support/testing.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("sampling: every seed takes a case of every row, and successive turns take all cases") {
    for (std::size_t cases = 1; cases <= 14; ++cases) {
        for (std::size_t one_in = 1; one_in <= 4; ++one_in) {
            // An ordinary test runs at every seed, and a wide test at one seed in TEST_TURNS.
            for (const std::size_t step : {std::size_t{1}, std::size_t{TEST_TURNS}}) {
                INFO("one in ", one_in, " of ", cases, " cases, at seeds ", step, " apart");
                std::set<std::size_t> reached;
                for (std::size_t run = 0; run < one_in; ++run) {
                    const std::vector<std::size_t> sample = sample_of({cases, 7, one_in}, 1000 + run * step);
                    REQUIRE_FALSE(sample.empty());
                    CHECK(sample.size() <= (cases + one_in - 1) / one_in);
                    CHECK(sample.back() < cases);
                    reached.insert(sample.begin(), sample.end());
                }
                CHECK(reached.size() == cases);
            }
        }
    }
}

TEST_CASE("sampling: the variables choose the cases") {
    const auto taken = [](const std::string& seed, const std::string& all) {
        const ScopedVariable seed_variable("CLSIGNAL_TEST_SEED", seed);
        const ScopedVariable all_variable("CLSIGNAL_TEST_ALL", all);
        std::vector<std::size_t> indices;
        for_sample({.cases = 4}, [&](std::size_t index) { indices.push_back(index); });
        return indices;
    };
    CHECK(taken("", "") == std::vector<std::size_t>{0, 2});
    CHECK(taken("7", "") == std::vector<std::size_t>{1, 3});
    CHECK(taken("7", "1") == std::vector<std::size_t>{0, 1, 2, 3});
    CHECK_THROWS_AS(taken("-1", ""), std::invalid_argument);
}

}  // namespace
}  // namespace clsignal::test
