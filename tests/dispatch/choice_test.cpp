// Ranking, forcing and falling back, on made-up candidates.
#include "dispatch/choice.hpp"

#include "common/fail.hpp"
#include "fir/strategies.hpp"
#include "runtime/access.hpp"
#include "support/device_facts.hpp"
#include "support/testing.hpp"

namespace clsignal::test {
namespace {

std::vector<dispatch::Candidate> made_up_candidates() {
    return {{{{"size", 1}}, 30, 0, "slow/lanes", "slow", KernelFamily::lanes},
            {{{"size", 2}}, 20, 1, "fast/lanes", "fast", KernelFamily::lanes},
            {{{"size", 2}}, 10, 2, "fast/group", "fast", KernelFamily::group}};
}

std::string ranked(std::size_t device, const dispatch::Constraints& constraints) {
    std::string names;
    for (const dispatch::Candidate& candidate : rank(made_up_candidates(), typical_devices().at(device), constraints)) {
        names += std::string(candidate.name) + " ";
    }
    return names;
}

TEST_CASE("dispatch: the device orders the families, and forcing narrows the candidates" * tag::asan) {
    CHECK(ranked(1, {}) == "fast/lanes slow/lanes fast/group ");
    CHECK(ranked(4, {}) == "fast/group ");
    CHECK(ranked(1, {.method = "fast"}) == "fast/lanes fast/group ");
    CHECK(ranked(4, {.family = KernelFamily::lanes}) == "fast/lanes slow/lanes ");
    CHECK(ranked(1, {.parameters = {{"size", 1}}}) == "slow/lanes ");
    CHECK(ranked(1, {.method = "slow", .family = KernelFamily::group}).empty());
}

TEST_CASE("dispatch: a candidate that does not build is passed over, and the choice says so" * tag::asan) {
    const Context context = open_device();
    runtime::Engine& engine = *detail::Access::engine(context);
    const dispatch::Task task{.description = "a problem", .candidates = [](auto&&...) { return made_up_candidates(); }};
    const KernelChoice choice = choose(engine, task, {}, [](const dispatch::Candidate& candidate) {
        if (candidate.strategy == 0) {
            fail(ErrorCode::build_failed, "no such luck");
        }
    });
    CHECK(choice.fallback);
    CHECK(choice.strategy == "fast/lanes");
    CHECK(choice.parameters == dispatch::Parameters{{"size", 2}});
    CHECK(choice.description.starts_with("fast/lanes (size=2) for a problem"));
    CHECK(contains(choice.description, "fallback from slow/lanes (size=1), as no such luck"));

    check_error(ErrorCode::build_failed, {"a problem", "forced: fast", "slow/lanes broke"}, [&] {
        choose(engine, task, {.method = "fast"},
               [](const dispatch::Candidate& candidate) { fail(ErrorCode::build_failed, "{} broke", candidate.name); });
    });
}

TEST_CASE("dispatch: once a kernel has refused its group, no larger one of that strategy is built" * tag::asan) {
    const dispatch::Task task = task_for(fir::strategies(), fir::Problem{.taps = 20});
    const Context context = open_device();
    runtime::Engine& engine = *detail::Access::engine(context);
    std::vector<std::size_t> groups;
    choose(engine, task, {.strategy = "overlap-save/group"}, [&](const dispatch::Candidate& candidate) {
        groups.push_back(task.stages(candidate, engine.facts()).front().geometry.group_size);
        if (groups.back() > 32) {
            throw runtime::GroupTooLarge("too large", 32);
        }
    });
    CHECK(groups.size() == 2);
}

}  // namespace
}  // namespace clsignal::test
