#include "selftest/self_test.hpp"

#include <fmt/core.h>

#include <set>

#include "clsignal/error.hpp"
#include "runtime/access.hpp"
#include "selftest/catalogue.hpp"

namespace clsignal::selftest {
namespace {

// As the dispatcher does, it goes on to the strategy's next candidate where one does not fit the device. clFFT checks
// itself before each use, so its faults never reach a user.
void check(runtime::Engine& engine, const dispatch::Task& task, std::span<const dispatch::Offer> offers,
           dispatch::Trial& trial, SelfTestResult& result) {
    std::size_t attempts = 0;
    for (const dispatch::Offer& offer : offers) {
        if (offer.strategy != offers.front().strategy || ++attempts > 8) {
            continue;
        }
        result.strategy = to_text(offer);
        try {
            trial = trial ? trial : task.trial(engine);
            const dispatch::Contestant contestant = trial(offer);
            result.error = contestant.error;
            result.verdict = contestant.is_right() ? Verdict::passed : Verdict::failed;
            result.detail = contestant.is_right() ? "" : fmt::format("the limit is {:.0e}", contestant.tolerance);
            return;
        } catch (const Error& error) {
            const bool harmless = error.code() == ErrorCode::unsupported || offer.family == KernelFamily::clfft;
            result.verdict = harmless ? Verdict::skipped : Verdict::failed;
            result.detail = error.what();
            if (!harmless) {
                return;
            }
        }
    }
}

}  // namespace

std::vector<SelfTestResult> check_all(runtime::Engine& engine, std::span<const dispatch::Task> tasks,
                                      const SelfTestOptions& options) {
    std::vector<SelfTestResult> results;
    bool clfft_checked = false;
    for (const dispatch::Task& task : tasks) {
        const std::string problem = task.key.op + ": " + task.description;
        if (problem.find(options.only) == std::string::npos) {
            continue;
        }
        const std::vector<dispatch::Offer> offers =
            task.offers(engine.facts(), dispatch::with_settings({}, engine.settings()));
        dispatch::Trial trial;
        std::set<std::size_t> checked;
        for (auto offer = offers.begin(); offer != offers.end(); ++offer) {
            if (!checked.insert(offer->strategy).second ||
                (offer->family == KernelFamily::clfft && std::exchange(clfft_checked, true))) {
                continue;
            }
            SelfTestResult& result = results.emplace_back(SelfTestResult{problem, to_text(*offer)});
            if (options.starting) {
                options.starting(result);
            }
            const dispatch::Stopwatch stopwatch;
            check(engine, task, {offer, offers.end()}, trial, result);
            result.seconds = stopwatch.seconds();
            if (options.finished) {
                options.finished(result);
            }
        }
    }
    return results;
}

}  // namespace clsignal::selftest

std::vector<clsignal::SelfTestResult> clsignal::self_test(const Context& context, const SelfTestOptions& options) {
    return selftest::check_all(*detail::Access::engine(context), selftest::catalogue(), options);
}
