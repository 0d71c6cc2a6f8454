#include "dispatch/choice.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "common/fail.hpp"

namespace clsignal::dispatch {
namespace {

// A compiler that refuses one candidate of a strategy mostly refuses them all, at seconds apiece.
constexpr std::size_t failed_builds_per_strategy = 2;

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

std::string to_text(const Parameters& parameters) {
    std::string text;
    for (const auto& [name, value] : parameters) {
        append(text, fmt::format("{}={}", name, value));
    }
    return text;
}

std::string to_text(const Offer& offer) {
    return fmt::format("{} ({})", offer.name, to_text(offer.candidate.parameters));
}

std::string to_text(const Constraints& constraints) {
    std::string text = constraints.strategy.empty() ? constraints.method : constraints.strategy;
    if (constraints.family != KernelFamily::automatic) {
        append(text, fmt::format("{} kernels", runtime::name_of(constraints.family)));
    }
    if (!constraints.parameters.empty()) {
        append(text, to_text(constraints.parameters));
    }
    return text.empty() ? text : fmt::format(" (forced: {})", text);
}

}  // namespace

std::vector<Offer> rank(std::vector<Offer> offers, const runtime::DeviceFacts& facts, const Constraints& constraints) {
    std::erase_if(offers, [&](const Offer& offer) { return !allows(constraints, offer); });
    const KernelFamily suited = facts.device.kind == DeviceKind::cpu ? KernelFamily::lanes : KernelFamily::group;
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

std::string choose(const runtime::Engine& engine, std::string_view problem, std::span<const Offer> offers,
                   const Constraints& constraints, const std::function<void(const Offer&)>& prepare) {
    const Device& device = engine.facts().device;
    std::optional<Error> first_failure;
    std::map<std::size_t, std::size_t> failed_builds;
    for (const Offer& offer : offers) {
        if (failed_builds[offer.strategy] == failed_builds_per_strategy) {
            continue;
        }
        try {
            prepare(offer);
        } catch (const Error& error) {
            if (error.code() == ErrorCode::invalid_argument) {
                throw;
            }
            engine.log(fmt::format("passing over {}: {}", to_text(offer), error.what()));
            failed_builds[offer.strategy] += error.code() == ErrorCode::build_failed ? 1U : 0U;
            first_failure = first_failure.value_or(error);
            continue;
        }
        const std::string reason =
            first_failure ? fmt::format("a fallback from {}, as {}", to_text(offers.front()), first_failure->what())
                          : "the fastest by estimate";
        std::string description =
            fmt::format("{} for {} on {}: {}{}", to_text(offer), problem, device.name, reason, to_text(constraints));
        engine.log(description);
        return description;
    }
    if (first_failure) {
        fail(first_failure->code(), "cannot run {}{}: {}", problem, to_text(constraints), first_failure->what());
    }
    fail(ErrorCode::unsupported,
         "no kernel for {}{} fits {}, which has {} bytes of local memory and groups of up to {}", problem,
         to_text(constraints), device.name, device.local_memory_bytes, engine.facts().max_group_size);
}

}  // namespace clsignal::dispatch
