// Ranking, forcing and falling back, on made-up offers.
#include "dispatch/choice.hpp"

#include "common/fail.hpp"
#include "runtime/access.hpp"
#include "support/device_facts.hpp"
#include "support/testing.hpp"

namespace clsignal::test {
namespace {

std::vector<dispatch::Offer> made_up_offers() {
    return {{0, "slow/lanes", "slow", KernelFamily::lanes, {{{"size", 1}}, 30}},
            {1, "fast/lanes", "fast", KernelFamily::lanes, {{{"size", 2}}, 20}},
            {2, "fast/group", "fast", KernelFamily::group, {{{"size", 2}}, 10}}};
}

std::string ranked(std::size_t device, const dispatch::Constraints& constraints) {
    std::string names;
    for (const dispatch::Offer& offer : rank(made_up_offers(), typical_devices().at(device), constraints)) {
        names += std::string(offer.name) + " ";
    }
    return names;
}

TEST_CASE("dispatch: the device orders the families, and forcing narrows the candidates") {
    CHECK(ranked(1, {}) == "fast/lanes slow/lanes fast/group ");
    CHECK(ranked(4, {}) == "fast/group fast/lanes slow/lanes ");
    CHECK(ranked(1, {.method = "fast"}) == "fast/lanes fast/group ");
    CHECK(ranked(4, {.family = KernelFamily::lanes}) == "fast/lanes slow/lanes ");
    CHECK(ranked(1, {.parameters = {{"size", 1}}}) == "slow/lanes ");
    CHECK(ranked(1, {.method = "slow", .family = KernelFamily::group}).empty());
}

TEST_CASE("dispatch: a candidate that does not build is passed over, and the description says so") {
    const Context context = open_device();
    const runtime::Engine& engine = *detail::Access::engine(context);
    const std::string description = choose(engine, "a problem", made_up_offers(), {}, [](const dispatch::Offer& offer) {
        if (offer.strategy == 0) {
            fail(ErrorCode::build_failed, "no such luck");
        }
    });
    CHECK(description.starts_with("fast/lanes (size=2) for a problem"));
    CHECK(contains(description, "fallback from slow/lanes (size=1), as no such luck"));

    check_error(ErrorCode::build_failed, {"a problem", "forced: fast", "slow/lanes broke"}, [&] {
        choose(engine, "a problem", made_up_offers(), {.method = "fast"},
               [](const dispatch::Offer& offer) { fail(ErrorCode::build_failed, "{} broke", offer.name); });
    });
}

}  // namespace
}  // namespace clsignal::test
