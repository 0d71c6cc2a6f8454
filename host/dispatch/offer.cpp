#include "dispatch/offer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace clsignal::dispatch {
namespace {

bool allows(const Constraints& constraints, const Offer& offer) {
    return (constraints.method.empty() || constraints.method == offer.method) &&
           (constraints.family == KernelFamily::automatic || constraints.family == offer.family) &&
           (constraints.strategy.empty() || constraints.strategy == offer.name) &&
           std::ranges::includes(offer.candidate.parameters, constraints.parameters);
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

std::vector<Offer> rank(std::vector<Offer> offers, const runtime::DeviceFacts& facts, const Constraints& constraints) {
    std::erase_if(offers, [&](const Offer& offer) { return !allows(constraints, offer); });
    const KernelFamily suited = facts.suits_lanes() ? KernelFamily::lanes : KernelFamily::group;
    std::ranges::stable_sort(offers, {}, [&](const Offer& offer) {
        return std::tuple(offer.family == KernelFamily::clfft, offer.family != suited, offer.candidate.cost);
    });
    return offers;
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
