// The work-group limits that built kernels have revealed, so that no further kernel is built only to be refused.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>

#include "dispatch/task.hpp"

namespace clsignal::dispatch {

/// The limit of one of a strategy's kernels is assumed for the strategy's other kernels too.
class GroupLimits {
public:
    GroupLimits(const Task& task, const runtime::DeviceFacts& facts) : task_(task), facts_(facts) {}

    /// Notes the limit, if `error` says that the candidate's work-groups were too large.
    void learn(const Candidate& candidate, const Error& error) {
        if (const auto* too_large = dynamic_cast<const runtime::GroupTooLarge*>(&error)) {
            limits_[candidate.strategy] = too_large->limit;
        }
    }

    [[nodiscard]] std::optional<std::size_t> limit_of(const Candidate& candidate) const {
        const auto found = limits_.find(candidate.strategy);
        return found == limits_.end() ? std::nullopt : std::optional(found->second);
    }

    /// Whether the candidate needs larger work-groups than its strategy was allowed. Throws what its recipe throws.
    [[nodiscard]] bool rule_out(const Candidate& candidate) const {
        const std::optional<std::size_t> limit = limit_of(candidate);
        return limit && std::ranges::any_of(task_.stages(candidate, facts_),
                                            [&](const Stage& stage) { return stage.geometry.group_size > *limit; });
    }

private:
    const Task& task_;
    const runtime::DeviceFacts& facts_;
    std::map<std::size_t, std::size_t> limits_;
};

}  // namespace clsignal::dispatch
