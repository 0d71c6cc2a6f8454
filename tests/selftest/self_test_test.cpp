// The self-test's coverage, and that it can fail. tests/portability/runtime.sh runs all of it.
#include "selftest/self_test.hpp"

#include <set>

#include "catalogue/catalogue.hpp"
#include "dispatch/fixture.hpp"
#include "runtime/access.hpp"
#include "support/device_facts.hpp"
#include "support/testing.hpp"

namespace clsignal::test {
namespace {

// The first two compute nothing. The others are no strategy's own; the planar channelizer runs the last.
TEST_CASE("selftest: its problems reach every kernel of the library") {
    const std::set<std::string_view> exempt{"common/probe.cl", "fft/user_check.cl", "fir/fade.cl",
                                            "multirate/spread.cl"};
    std::string sources;
    runtime::DeviceFacts facts = typical_devices().at(1);
    for (const std::size_t vector_bytes : {32U, 64U}) {
        facts.vector_bytes = vector_bytes;
        for (const dispatch::Task& task : catalogue::self_test_tasks()) {
            std::set<std::size_t> seen;
            for (const dispatch::Candidate& candidate : task.candidates(facts, {})) {
                if (seen.insert(candidate.strategy).second) {
                    for (const dispatch::Stage& stage : task.stages(candidate, facts)) {
                        sources += runtime::assemble(stage.program);
                    }
                }
            }
        }
    }
    for (const runtime::EmbeddedFile& file : runtime::embedded_files()) {
        const std::string text(file.text);
        if (contains(text, "\nkernel ") || contains(text, "\nGROUP_KERNEL ")) {
            const bool is_reached = contains(sources, "#line 1 \"" + std::string(file.path));
            CHECK_MESSAGE((is_reached || exempt.contains(file.path)), file.path);
        }
    }
}

TEST_CASE("selftest: a kernel that computes something else fails") {
    std::vector<dispatch::Task> tasks{catalogue::self_test_tasks().front()};
    tasks[0].trial = [](runtime::Engine& engine) {
        return [&engine](const dispatch::Candidate& candidate) {
            const auto input = dispatch::Samples::noise(SampleType::f32, 100, 1);
            dispatch::Fixture fixture(engine, input,
                                      {SampleType::f32, 100, [&](std::size_t i) { return input[i]; }, 1});
            const auto copy = [&] {
                return engine.copy(*fixture.input(), 0, *fixture.output(), 0, candidate.strategy == 0 ? 396 : 400);
            };
            return fixture.enter(copy, copy);
        };
    };
    for (const SelfTestResult& result : selftest::check_all(*detail::Access::engine(open_device()), tasks, {})) {
        CHECK(result.verdict == (result.strategy.starts_with("direct/lanes") ? Verdict::failed : Verdict::passed));
    }
}

TEST_CASE("selftest: where the answer is only sampled, one wrong sample elsewhere is still caught") {
    const Context context = open_device();
    runtime::Engine& engine = *detail::Access::engine(context);
    const auto input = dispatch::Samples::noise(SampleType::f32, 10'000, 1);
    dispatch::Fixture fixture(engine, input,
                              {SampleType::f32, 10'000, [&](std::size_t i) { return input[i]; }, 1 << 30});
    const auto whole = [&] { return engine.copy(*fixture.input(), 0, *fixture.output(), 0, 40'000); };
    const auto spoilt = [&] { return whole(), engine.copy(*fixture.input(), 0, *fixture.output(), 20'000, 4); };
    CHECK(fixture.enter(whole, whole).is_right());
    CHECK_FALSE(fixture.enter(spoilt, spoilt).is_right());
}

TEST_CASE("selftest: a kernel that writes into a gap of its output fails") {
    const Context context = open_device();
    runtime::Engine& engine = *detail::Access::engine(context);
    const auto input = dispatch::Samples::noise(SampleType::f32, 3, 1);
    dispatch::Fixture fixture(engine, input,
                              {.type = SampleType::f32,
                               .size = 2,
                               .at = [&](std::size_t i) { return input[2 * i]; },
                               .products = 1,
                               .offset_of = [](std::size_t i) { return 2 * i; },
                               .extent = 3});
    const auto copy = [&](std::size_t from, std::size_t bytes) {
        return engine.copy(*fixture.input(), from, *fixture.output(), from, bytes);
    };
    const auto around_the_gap = [&] { return copy(0, 4), copy(8, 4); };
    const auto over_the_gap = [&] { return copy(0, 12); };
    CHECK(fixture.enter(around_the_gap, around_the_gap).is_right());
    CHECK_FALSE(fixture.enter(over_the_gap, over_the_gap).is_right());
}

}  // namespace
}  // namespace clsignal::test
