#include "dispatch/choice.hpp"

#include <algorithm>
#include <optional>

#include "common/fail.hpp"
#include "dispatch/tuned.hpp"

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

}  // namespace

std::string choose(runtime::Engine& engine, const Task& task, const Constraints& constraints,
                   const std::function<void(const Offer&)>& prepare) {
    const std::string& problem = task.description;
    std::vector<Offer> offers = task.offers(engine.facts(), constraints);
    std::string first_reason = "the fastest by estimate";
    if (const std::optional<Advice> advice = tuned_choice(engine, task, constraints, offers)) {
        const auto tuned = offers.begin() + (advice->offer - offers.data());
        std::rotate(offers.begin(), tuned, tuned + 1);
        first_reason = advice->reason;
    }
    const Device& device = engine.facts().device;
    std::optional<Error> first_failure;
    std::map<std::size_t, double> failures;
    // What one of a strategy's kernels was allowed, the others are taken to be, which saves building each.
    std::map<std::size_t, std::size_t> group_limits;
    const auto exceeds_limit = [&](const Offer& offer) {
        return group_limits.contains(offer.strategy) &&
               std::ranges::any_of(task.stages(offer, engine.facts()), [&](const Stage& stage) {
                   return stage.geometry.group_size > group_limits[offer.strategy];
               });
    };
    for (const Offer& offer : offers) {
        if (failures[offer.strategy] >= 1) {
            continue;
        }
        try {
            if (exceeds_limit(offer)) {
                continue;
            }
            prepare(offer);
        } catch (const Error& error) {
            if (error.code() == ErrorCode::invalid_argument) {
                throw;
            }
            if (const auto* too_large = dynamic_cast<const runtime::GroupTooLarge*>(&error)) {
                group_limits[offer.strategy] = too_large->limit;
            }
            engine.log(fmt::format("passing over {}: {}", to_text(offer), error.what()));
            failures[offer.strategy] += weight_of(error.code());
            first_failure = first_failure.value_or(error);
            continue;
        }
        const std::string reason =
            first_failure ? fmt::format("a fallback from {}, as {}", to_text(offers.front()), first_failure->what())
                          : first_reason;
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
