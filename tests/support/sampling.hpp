// Samples of large tables. Each case of a kernel costs a build, so `./dev test` takes only some cases of a table.
// The sample rotates with CLSIGNAL_TEST_SEED, and CLSIGNAL_TEST_ALL takes every case.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace clsignal::test {

/// The cases of a table that one strategy or one kernel family can take.
struct TableRow {
    std::size_t cases = 0;
    std::size_t index = 0;   ///< Neighbouring rows take different cases in the same run.
    std::size_t one_in = 2;  ///< The sample is this fraction of the cases, but at least one case.
};

/// CLSIGNAL_TEST_SEED, or 0 if it is not set. Throws if it is not a number.
std::size_t sample_seed();

/// The indices of the cases that a seed takes. Any `one_in` successive seeds take every case.
std::vector<std::size_t> sample_of(const TableRow& row, std::size_t seed);

/// Calls `check` with the index of each case in this run's sample.
/// `check` must not sample again: two samples would rotate in step, and never reach some cases.
void for_sample(const TableRow& row, const std::function<void(std::size_t)>& check);

}  // namespace clsignal::test
