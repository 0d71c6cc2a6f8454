#include "selftest/self_test.hpp"

#include <fmt/core.h>

#include <set>

#include "catalogue/catalogue.hpp"
#include "clsignal/error.hpp"
#include "dispatch/group_limits.hpp"
#include "runtime/access.hpp"

namespace clsignal::selftest {
namespace {

// As the dispatcher does, it goes on to the strategy's next candidate where one does not fit the device. clFFT checks
// itself before each use, so its faults never reach a user.
void check(runtime::Engine& engine, const dispatch::Task& task, std::span<const dispatch::Candidate> candidates,
           dispatch::Trial& trial, SelfTestResult& result) {
    std::size_t attempts = 0;
    dispatch::GroupLimits group_limits(task, engine.facts());
    for (const dispatch::Candidate& candidate : candidates) {
        try {
            if (candidate.strategy != candidates.front().strategy || group_limits.rule_out(candidate) ||
                ++attempts > 8) {
                continue;
            }
            result.strategy = to_text(candidate);
            trial = trial ? trial : task.trial(engine);
            const dispatch::TimedCandidate timed_candidate = trial(candidate);
            result.error = timed_candidate.error;
            result.verdict = timed_candidate.is_right() ? Verdict::passed : Verdict::failed;
            result.detail =
                timed_candidate.is_right() ? "" : fmt::format("the limit is {:.0e}", timed_candidate.tolerance);
            return;
        } catch (const Error& error) {
            group_limits.learn(candidate, error);
            const bool harmless = error.code() == ErrorCode::unsupported || candidate.family == KernelFamily::clfft;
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
        const dispatch::Constraints constraints = dispatch::with_settings({}, engine.settings());
        std::vector<dispatch::Candidate> candidates = task.candidates(engine.facts(), constraints);
        std::ranges::move(native_candidates_of(task, engine.facts(), constraints), std::back_inserter(candidates));
        dispatch::Trial trial;
        std::set<std::size_t> checked;
        for (auto candidate = candidates.begin(); candidate != candidates.end(); ++candidate) {
            if (!checked.insert(candidate->strategy).second ||
                (candidate->family == KernelFamily::clfft && std::exchange(clfft_checked, true))) {
                continue;
            }
            SelfTestResult& result = results.emplace_back(SelfTestResult{problem, to_text(*candidate)});
            if (options.starting) {
                options.starting(result);
            }
            const dispatch::Stopwatch stopwatch;
            check(engine, task, {candidate, candidates.end()}, trial, result);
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
    return selftest::check_all(*detail::Access::engine(context), catalogue::self_test_tasks(), options);
}
