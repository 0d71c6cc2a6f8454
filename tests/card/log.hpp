// Reads the log of the test driver, from within a process that runs on that driver.
#pragma once

#include <dlfcn.h>

#include <functional>
#include <iterator>
#include <utility>
#include <vector>

#include "card/driver.hpp"
#include "runtime/settings.hpp"
#include "support/testing.hpp"

namespace clsignal::test::card {

inline State& state() {
    void* driver = dlopen(runtime::environment("CLSIGNAL_CARD_DRIVER").c_str(), RTLD_NOW);
    REQUIRE_MESSAGE(driver != nullptr, "run this test with tests/portability/runtime.sh nvidia-card");
    return *reinterpret_cast<State* (*)()>(dlsym(driver, state_function))();
}

/// The calls that `work` makes into the driver.
class Log {
public:
    explicit Log(const std::function<void()>& work) {
        state().calls.clear();
        state().is_logging = true;
        work();
        state().is_logging = false;
        calls_ = std::exchange(state().calls, {});
    }

    [[nodiscard]] const std::vector<Call>& all() const { return calls_; }
    [[nodiscard]] std::vector<Call> of(Action action) const {
        std::vector<Call> found;
        std::ranges::copy_if(calls_, std::back_inserter(found),
                             [=](const Call& call) { return call.action == action; });
        return found;
    }
    [[nodiscard]] std::size_t count(Action action) const { return of(action).size(); }
    [[nodiscard]] std::size_t transfers() const { return count(Action::upload) + count(Action::download); }

private:
    std::vector<Call> calls_;
};

/// For a scope, the driver logs launches but does not run them.
struct DryRun {
    explicit DryRun(bool is_dry = true) { driver.is_dry = is_dry; }
    DryRun(const DryRun&) = delete;
    DryRun(DryRun&&) = delete;
    DryRun& operator=(const DryRun&) = delete;
    DryRun& operator=(DryRun&&) = delete;
    ~DryRun() { driver.is_dry = false; }

    State& driver = state();
};

/// The card, without tuning records.
inline Context open_card() { return Context("gpu", {.tuning = {.mode = Tuning::off}}); }

}  // namespace clsignal::test::card
