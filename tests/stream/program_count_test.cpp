// A change of a filter's length must rarely need a new program. Planning is pure, so these tests build nothing.
#include <doctest/doctest.h>

#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "fir/strategies.hpp"
#include "multirate/problem.hpp"
#include "support/device_facts.hpp"

namespace clsignal::test {
namespace {

struct TapCounts {
    std::size_t fewest;
    std::size_t most;
};

// Returns the number of distinct program sources that the first guesses need, over a range of tap counts.
// The tap counts are about 8% apart. A recipe takes long to make, so an unchanged guess gets only every second.
template <class Table, class Problem>
std::size_t programs_for(const Table& strategies, Problem problem, TapCounts taps, const runtime::DeviceFacts& facts,
                         const dispatch::Constraints& constraints = {}) {
    std::set<std::string> sources;
    std::string last_guess;
    std::size_t repeats = 0;
    for (problem.taps = taps.most; problem.taps >= taps.fewest; problem.taps -= 1 + problem.taps / 12) {
        const dispatch::Candidate guess = candidates_for(strategies, problem, facts, constraints).at(0);
        repeats = std::exchange(last_guess, to_text(guess)) == to_text(guess) ? repeats + 1 : 0;
        if (repeats % 2 != 0) {
            continue;
        }
        for (const dispatch::Stage& stage :
             stages_of(strategies.at(guess.strategy).recipe(problem, guess.parameters, facts))) {
            sources.insert(runtime::assemble(stage.program));
        }
    }
    return sources.size();
}

constexpr std::size_t dozen = 12;

TEST_CASE("programs: a dozen serve every filter of 17 to 4097 taps") {
    for (const std::vector<runtime::DeviceFacts>& devices : {typical_devices(), foreign_devices()}) {
        for (const runtime::DeviceFacts& facts : devices) {
            CAPTURE(facts.device.name);
            CHECK(programs_for(fir::strategies(), fir::Problem{}, {17, 4097}, facts) <= dozen);
        }
    }
}

// On a CPU, each length of a short dot product has a program of its own. See stream/unrolling.hpp.
TEST_CASE("programs: two dozen serve every decimating filter of one ratio") {
    for (const runtime::DeviceFacts& facts : typical_devices()) {
        for (const std::size_t decimation : {4U, 50U}) {
            CAPTURE(facts.device.name);
            CAPTURE(decimation);
            CHECK(programs_for(fir::strategies(), fir::Problem{.decimation = decimation}, {17, 4097}, facts) <=
                  2 * dozen);
        }
    }
}

TEST_CASE("programs: one serves every partitioned filter of one partition size") {
    const dispatch::Constraints partitioned{.method = std::string(fir::partitioned_method),
                                            .parameters = {{"partition", 256}}};
    for (const runtime::DeviceFacts& facts : typical_devices()) {
        CAPTURE(facts.device.name);
        CHECK(programs_for(fir::strategies(), fir::Problem{.block_size = 256}, {10000, 30000}, facts, partitioned) ==
              1);
    }
}

TEST_CASE("programs: two dozen serve every multirate operator of one ratio") {
    using multirate::Kind;
    const auto check = [](const multirate::Problem& problem, TapCounts taps) {
        for (const runtime::DeviceFacts& facts : typical_devices()) {
            CAPTURE(facts.device.name);
            CAPTURE(problem.describe());
            CHECK(programs_for(multirate::strategies(), problem, taps, facts) <= 2 * dozen);
        }
    };
    check({.kind = Kind::resampler, .up = 3, .down = 2, .remove_delay = true}, {17, 1025});
    check({.kind = Kind::resampler, .up = 160, .down = 147, .remove_delay = true}, {1600, 16000});
    check({.kind = Kind::down_converter, .down = 10}, {17, 4097});
    check({.kind = Kind::down_converter, .down = 16}, {17, 4097});
    check({.kind = Kind::channelizer, .down = 64, .branches = 64}, {64, 4097});
}

}  // namespace
}  // namespace clsignal::test
