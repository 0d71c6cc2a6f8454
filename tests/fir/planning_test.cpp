// The first guess, from facts alone.
#include "fir/harness.hpp"
#include "fir/strategies.hpp"
#include "support/device_facts.hpp"

namespace clsignal::test {
namespace {

dispatch::Candidate first_guess(fir::Problem problem, const runtime::DeviceFacts& facts, std::size_t block_size = 0) {
    problem.block_size = block_size;
    const std::vector<dispatch::Candidate> candidates = candidates_for(fir::strategies(), problem, facts, {});
    REQUIRE_FALSE(candidates.empty());
    return candidates.front();
}

TEST_CASE("fir: the first guess suits the device and the problem") {
    for (const runtime::DeviceFacts& facts : typical_devices()) {
        CAPTURE(facts.device.name);
        const dispatch::Candidate short_filter = first_guess(fir_problem(SampleType::cf32, 8, false), facts);
        CHECK(short_filter.family ==
              (facts.device.kind == DeviceKind::cpu ? KernelFamily::lanes : KernelFamily::group));
        CHECK(short_filter.method == fir::direct_method);
        CHECK(first_guess(fir_problem(SampleType::cf32, 1000, true), facts).method == fir::overlap_save_method);
        CHECK(first_guess(fir_problem(SampleType::cf32, 1000, true, 250), facts).method == fir::direct_method);
    }
}

TEST_CASE("fir: short calls get short segments") {
    const runtime::DeviceFacts facts = typical_devices().at(1);
    const fir::Problem problem = fir_problem(SampleType::cf32, 500, true);
    CHECK(first_guess(problem, facts, 500).parameters.at("fft_size") == 1024);
    CHECK(first_guess(problem, facts).parameters.at("fft_size") >= 4096);
    CHECK(first_guess(problem, facts, 4).method == fir::direct_method);
}

TEST_CASE("fir: padding the taps with zeros never promises more speed") {
    for (const runtime::DeviceFacts& facts : typical_devices()) {
        double highest = 0;
        for (std::size_t taps = 1; taps <= 1100; ++taps) {
            const double cost = first_guess(fir_problem(SampleType::cf32, taps, false), facts).cost;
            REQUIRE_MESSAGE(cost >= highest, facts.device.name, " at ", taps);
            highest = cost;
        }
    }
}

TEST_CASE("fir: every candidate's groups and scratch fit its device") {
    for (const runtime::DeviceFacts& facts : typical_devices()) {
        for (const fir::Problem& problem :
             {fir_problem(SampleType::cf64, 4369, true), fir_problem(SampleType::i16, 30, false, 7)}) {
            const auto table = fir::strategies();
            for (const dispatch::Candidate& candidate : candidates_for(table, problem, facts, {})) {
                const dispatch::Parameters& parameters = candidate.parameters;
                if (!parameters.contains("fft_size") || parameters.at("fft_size") <= 16384) {
                    const dispatch::Stage stage =
                        table.at(candidate.strategy).recipe(problem, parameters, facts).stages.front();
                    CHECK(stage.geometry.group_size <= facts.max_group_size);
                    CHECK(stage.scratch_bytes_per_group * stage.geometry.max_groups <=
                          facts.device.max_allocation_bytes);
                }
            }
        }
    }
}

}  // namespace
}  // namespace clsignal::test
