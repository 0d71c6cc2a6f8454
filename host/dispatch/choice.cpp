#include "dispatch/choice.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "common/fail.hpp"

namespace clsignal::dispatch {
namespace {

// A strategy is given up once its failures add up to one. A compiler that refuses a candidate mostly refuses them
// all, and so does a lack of memory, each at seconds apiece.
double weight_of(ErrorCode failure) {
    if (failure == ErrorCode::build_failed) {
        return 0.5;
    }
    return failure == ErrorCode::unsupported ? 0 : 0.125;
}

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
    const Parameters& parameters = offer.candidate.parameters;
    return parameters.empty() ? std::string(offer.name) : fmt::format("{} ({})", offer.name, to_text(parameters));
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
    std::map<std::size_t, double> failures;
    for (const Offer& offer : offers) {
        if (failures[offer.strategy] >= 1) {
            continue;
        }
        try {
            prepare(offer);
        } catch (const Error& error) {
            if (error.code() == ErrorCode::invalid_argument) {
                throw;
            }
            engine.log(fmt::format("passing over {}: {}", to_text(offer), error.what()));
            failures[offer.strategy] += weight_of(error.code());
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
