#include "support/sampling.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

namespace clsignal::test {
namespace {

std::string sampling_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

std::size_t sample_seed() {
    const std::string text = sampling_variable("CLSIGNAL_TEST_SEED");
    if (text.size() > 18 || text.find_first_not_of("0123456789") != std::string::npos) {
        throw std::invalid_argument("CLSIGNAL_TEST_SEED is '" + text + "', but must be a number of up to 18 digits");
    }
    return text.empty() ? 0 : std::stoull(text);
}

std::vector<std::size_t> sample_of(const TableRow& row, std::size_t seed) {
    REQUIRE(row.cases > 0);
    std::size_t period = std::min(row.one_in, row.cases);
    // A wide test runs at one seed in TEST_TURNS. A common factor would give it the same cases every time.
    while (std::gcd(period, std::size_t{TEST_TURNS}) != 1) {
        --period;
    }
    std::vector<std::size_t> indices;
    for (std::size_t index = (row.index + seed) % period; index < row.cases; index += period) {
        indices.push_back(index);
    }
    return indices;
}

void for_sample(const TableRow& row, const std::function<void(std::size_t)>& check) {
    static bool sampling = false;
    const bool all = !sampling_variable("CLSIGNAL_TEST_ALL").empty();
    const std::vector<std::size_t> indices = sample_of(all ? TableRow{row.cases, 0, 1} : row, sample_seed());
    REQUIRE_FALSE(indices.empty());
    const bool nested = std::exchange(sampling, true);
    try {
        REQUIRE_FALSE_MESSAGE(nested, "a sample within a sample");
        std::ranges::for_each(indices, check);
    } catch (...) {
        sampling = nested;
        throw;
    }
    sampling = false;
}

}  // namespace clsignal::test
