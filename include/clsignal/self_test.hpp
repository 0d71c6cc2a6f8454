// Checking every operator's kernels on a device against known answers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "clsignal/context.hpp"
#include "clsignal/export.hpp"

namespace clsignal {

enum class Verdict {
    passed,
    failed,   ///< It did not build, did not run, or gave a wrong answer.
    skipped,  ///< The device lacks what it needs, so the library would never choose it.
};

/// One strategy on one problem. The texts are for people: their wording may change.
struct SelfTestResult {
    std::string problem{};
    std::string strategy{};
    Verdict verdict = Verdict::failed;
    double error = 0;      ///< Relative, in the L2 norm.
    std::string detail{};  ///< Why it failed or was skipped.
    double seconds = 0;
};

struct SelfTestOptions {
    std::string only{};  ///< Leaves out the problems whose text does not hold this.
    /// Called before each check, with its problem and strategy, and so before any crash of the driver's.
    std::function<void(const SelfTestResult&)> starting{};
    std::function<void(const SelfTestResult&)> finished{};
};

/// Runs every strategy, or those of the context's forced kernel family. A failure is a result, not an exception.
CLSIGNAL_API std::vector<SelfTestResult> self_test(const Context& context, const SelfTestOptions& options = {});

}  // namespace clsignal
