// The search, on scripted times.
#include "dispatch/fake_task.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("search: the fastest candidate that is right wins, and a wrong one is never timed" * tag::asan) {
    const TuningFolder folder;
    FakeTask task{.times = {{2, 0.1}, {5, 0.5}, {6, 0.8}}, .wrong = {2}, .noise = 0.02};
    CHECK(task.plan(folder.open(Tuning::stored)) == 0);
    CHECK(task.plan(folder.open(Tuning::missing)) == 5);
    CHECK(task.timed == std::set<std::size_t>{0, 1, 3, 4, 5, 6});
    CHECK(std::vector(task.built.begin(), task.built.begin() + 2) == std::vector<std::size_t>{0, 4});

    CHECK(task.plan(folder.open(Tuning::missing)) == 5);
    CHECK(task.built.empty());
    CHECK(contains(task.description, "times as fast"));
    CHECK(tuning_records(folder.open(Tuning::stored)).at(0).gain == doctest::Approx(2).epsilon(0.02));
    CHECK(task.plan(folder.open(Tuning::off)) == 0);
    task.times[1] = 0.3;
    CHECK(task.plan(folder.open(Tuning::again)) == 1);
}

TEST_CASE("search: a gain within the noise does not replace the estimate" * tag::asan) {
    const TuningFolder folder;
    const Context context = folder.open(Tuning::again);
    FakeTask task{.noise = 0.2};
    for (int search = 0; search < 20; ++search) {
        CHECK(task.plan(context) == 0);
    }
    CHECK(contains(task.description, "which tuning confirmed"));
    CHECK(FakeTask{.times = {{3, 0.99}}}.plan(context) == 0);
    CHECK(FakeTask{.times = {{3, 0.6}}, .noise = 0.2}.plan(context) == 3);
}

TEST_CASE("search: an estimate that is wrong on this device is replaced" * tag::asan) {
    const TuningFolder folder;
    FakeTask task{.wrong = {0}};
    CHECK(task.plan(folder.open(Tuning::missing)) == 1);
    CHECK(contains(task.description, "the estimate's choice failed"));
}

TEST_CASE("search: a refused size does not count against its strategy, and no kernel is built twice" * tag::asan) {
    const TuningFolder folder;
    FakeTask later_strategy{.times = {{6, 0.5}}, .refused = {4, 5}};
    CHECK(later_strategy.plan(folder.open(Tuning::again)) == 6);
    FakeTask everything{.refused = {0, 1, 2, 3, 4, 5, 6, 7}};
    everything.plan(folder.open(Tuning::again));
    CHECK(everything.built == std::vector<std::size_t>{0, 1, 2, 3, 4, 5, 6});
}

TEST_CASE("search: after a crash it goes on, without the candidate that crashed" * tag::asan) {
    const TuningFolder folder;
    const Context context = folder.open(Tuning::missing);
    FakeTask task{.times = {{1, 0.9}, {3, 0.5}}, .crashing = {2}};
    CHECK_THROWS_AS(task.plan(context), Crash);
    CHECK(task.built == std::vector<std::size_t>{0, 4, 1, 2});
    CHECK(task.plan(context) == 3);
    CHECK(std::ranges::count(task.built, 2U) + std::ranges::count(task.built, 4U) == 0);
}

TEST_CASE("search: the estimate's own choice is given up only after two crashes" * tag::asan) {
    const TuningFolder folder;
    const Context context = folder.open(Tuning::missing);
    FakeTask task{.crashing = {0}};
    CHECK_THROWS_AS(task.plan(context), Crash);
    CHECK_THROWS_AS(task.plan(context), Crash);
    CHECK(task.plan(context) == 1);
}

TEST_CASE("search: it keeps to its budget, reports its progress, and can be stopped" * tag::asan) {
    const TuningFolder folder;
    FakeTask task{.times = {{5, 0.5}}};
    CHECK(task.plan(folder.open(Tuning::again, "1.0", {.seconds = 1e-9})) == 0);
    CHECK(task.built.size() == 1);

    std::vector<TuningProgress> reports;
    const Context context =
        folder.open(Tuning::again, "1.0", {.seconds = 1000, .progress = [&](const auto& now) {
                                               reports.push_back(now);
                                               if (contains(now.candidate, "x=5") && reports.size() < 7) {
                                                   throw Crash{};
                                               }
                                           }});
    CHECK_THROWS_AS(task.plan(context), Crash);
    CHECK(task.plan(context) == 5);
    CHECK(reports.back().fraction == 1);
    CHECK(reports.back().result.value_or(TuningRecord{}).choice == "fast/lanes (x=5)");
    check_refused({"tuning.seconds is 0"}, [] { Context("", {.tuning = {.seconds = 0}}); });
}

TEST_CASE("search: forcing narrows it, and its record stays apart" * tag::asan) {
    const TuningFolder folder;
    FakeTask task{.times = {{2, 0.7}, {5, 0.5}}};
    CHECK(task.plan(folder.open(Tuning::missing), {.method = "slow"}) == 2);
    CHECK(task.plan(folder.open(Tuning::stored)) == 0);
    CHECK(task.plan(folder.open(Tuning::missing)) == 5);
    CHECK(task.plan(folder.open(Tuning::stored), {.method = "slow"}) == 2);
    CHECK(task.plan(folder.open(Tuning::stored), {.method = "fast"}) == 5);
}

TEST_CASE("search: new taps in mid-stream start none" * tag::asan) {
    const TuningFolder folder;
    std::size_t reports = 0;
    const auto count = [&](const TuningProgress& /*progress*/) { ++reports; };
    Fir<float> fir(Context("", {.tuning = {Tuning::missing, 1e-3, count}}), {1, 1}, {.block_size = 256});
    REQUIRE(reports > 0);
    CHECK(fir.choices().front().tuned_for == fir.choices().front().problem);
    reports = 0;
    fir.set_taps({1, 1, 1, 1, 1});
    fir.set_taps({1, 1, 1, 1, 1, 1, 1, 1, 1}, {.fade = 10});
    CHECK(reports == 0);
}

}  // namespace
}  // namespace clsignal::test
