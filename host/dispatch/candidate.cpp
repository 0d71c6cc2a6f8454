#include "dispatch/candidate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace clsignal::dispatch {
namespace {

// A `lanes` kernel has one work-item in each group, and could run on a GPU for long enough to trip its watchdog.
bool allows(const Constraints& constraints, const Candidate& candidate, const runtime::DeviceFacts& facts) {
    const bool is_unasked_lanes = candidate.family == KernelFamily::lanes && constraints.strategy.empty();
    const bool is_for_device = candidate.family != KernelFamily::native && !(is_unasked_lanes && facts.is_gpu());
    const bool has_method = constraints.method.empty() || constraints.method == candidate.method ||
                            constraints.other_method == candidate.method;
    return has_method &&
           (constraints.family == KernelFamily::automatic ? is_for_device : constraints.family == candidate.family) &&
           (constraints.strategy.empty() || constraints.strategy == candidate.name) &&
           std::ranges::includes(candidate.parameters, constraints.parameters);
}

void append(std::string& list, std::string_view item) {
    list += list.empty() ? "" : ", ";
    list += item;
}

std::string listed(const Parameters& parameters) {
    std::string text;
    for (const auto& [name, value] : parameters) {
        append(text, fmt::format("{}={}", name, value));
    }
    return text;
}

}  // namespace

std::vector<Candidate> rank(std::vector<Candidate> candidates, const runtime::DeviceFacts& facts,
                            const Constraints& constraints) {
    std::erase_if(candidates, [&](const Candidate& candidate) { return !allows(constraints, candidate, facts); });
    const KernelFamily suited = facts.suits_lanes() ? KernelFamily::lanes : KernelFamily::group;
    std::ranges::stable_sort(candidates, {}, [&](const Candidate& candidate) {
        return std::tuple(candidate.family == KernelFamily::clfft, candidate.family != suited, candidate.cost);
    });
    return candidates;
}

Constraints with_settings(Constraints constraints, const runtime::Settings& settings) {
    if (constraints.family == KernelFamily::automatic) {
        constraints.family = settings.kernels;
    }
    return constraints;
}

std::string to_text(std::string_view strategy, const Parameters& parameters) {
    return parameters.empty() ? std::string(strategy) : fmt::format("{} ({})", strategy, listed(parameters));
}

std::string to_text(const Constraints& constraints) {
    std::string text = constraints.strategy.empty() ? constraints.method : constraints.strategy;
    if (constraints.family != KernelFamily::automatic) {
        append(text, fmt::format("{} kernels", runtime::name_of(constraints.family)));
    }
    if (!constraints.parameters.empty()) {
        append(text, listed(constraints.parameters));
    }
    return text.empty() ? text : fmt::format(" (forced: {})", text);
}

}  // namespace clsignal::dispatch
