// Checking every operator's kernels on a device against known answers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/export.hpp"

namespace clsignal {

/// The outcome of one check in the self-test.
enum class Verdict {
    passed,   ///< The kernel gave the known answer, within the tolerance.
    failed,   ///< The kernel did not build, did not run, or gave a wrong answer.
    skipped,  ///< The device cannot run the strategy, so the library would never choose the strategy.
};

/// The result of checking one strategy on one problem. The wording of the texts may change.
struct SelfTestResult {
    std::string problem{};              ///< The operator, with the sizes and the types that were checked.
    std::string strategy{};             ///< The strategy that was checked, with its parameters.
    Verdict verdict = Verdict::failed;  ///< Whether the check passed.
    double error = 0;                   ///< The relative L2 error against the known answer.
    std::string detail{};               ///< Why the check failed or was skipped.
    double seconds = 0;                 ///< The duration of the check, including compilation.
};

/// Selects the checks of self_test(), and reports its progress.
struct SelfTestOptions {
    /// Runs only the checks whose SelfTestResult::problem contains this text. Empty runs every check.
    std::string only{};
    /// Called before each check, with only `problem` and `strategy` set. If the driver crashes, this names the check.
    std::function<void(const SelfTestResult&)> starting{};
    /// Called after each check, with the check's result.
    std::function<void(const SelfTestResult&)> finished{};
};

/// Checks every operator's strategies on the context's device against known answers, and returns the results. Blocks.
/// If the context forces a kernel family, only the strategies of that family run.
/// A GPU runs the `lanes` strategies only if that family is forced.
/// A failed check is a result, not an exception.
CLSIGNAL_API std::vector<SelfTestResult> self_test(const Context& context, const SelfTestOptions& options = {});

}  // namespace clsignal
