#include "dispatch/choice.hpp"

#include <algorithm>
#include <optional>

#include "common/fail.hpp"
#include "dispatch/group_limits.hpp"
#include "dispatch/tuning_lookup.hpp"

namespace clsignal::dispatch {
namespace {

// A strategy is abandoned once the weights of its failures add up to one.
// A build failure or a lack of memory usually affects all the strategy's candidates, and each attempt takes seconds.
double weight_of(ErrorCode failure) {
    if (failure == ErrorCode::build_failed) {
        return 0.5;
    }
    return failure == ErrorCode::unsupported ? 0 : 0.125;
}

}  // namespace

std::string describe(std::span<const KernelChoice> choices, std::string_view separator) {
    std::string text;
    for (const KernelChoice& choice : choices) {
        text.append(text.empty() ? "" : separator).append(choice.description);
    }
    return text;
}

void require_precision(const runtime::DeviceFacts& facts, SampleType type) {
    if (format_of(type).is_double() && !facts.device.double_precision) {
        fail(ErrorCode::unsupported, "{} has no double precision, which {} samples need", facts.device.name,
             format_of(type).name);
    }
}

KernelChoice choose(runtime::Engine& engine, const Task& task, const Constraints& requested,
                    const std::function<void(const Candidate&)>& prepare, std::optional<std::size_t>* tuned_crossover) {
    const Constraints constraints = with_settings(requested, engine.settings());
    const bool is_native = constraints.family == KernelFamily::native;
    if (!is_native) {
        require_precision(engine.facts(), task.input);
    }
    const std::string& problem = task.description;
    std::vector<Candidate> candidates = task.candidates(engine.facts(), constraints);
    const std::optional<TunedChoice> tuned = tuned_choice(engine, task, constraints, candidates);
    if (tuned) {
        std::erase_if(candidates, [&](const Candidate& candidate) {
            return candidate.name == tuned->candidate.name && candidate.parameters == tuned->candidate.parameters;
        });
        candidates.insert(candidates.begin(), tuned->candidate);
        if (tuned_crossover != nullptr) {
            *tuned_crossover = tuned->crossover;
        }
    }
    const Device& device = engine.facts().device;
    std::optional<Error> first_failure;
    std::optional<std::size_t> first_limit;
    std::map<std::size_t, double> failures;
    GroupLimits group_limits(task, engine.facts());
    for (const Candidate& candidate : candidates) {
        if (failures[candidate.strategy] >= 1) {
            continue;
        }
        try {
            if (group_limits.rule_out(candidate)) {
                continue;
            }
            prepare(candidate);
        } catch (const Error& error) {
            if (error.code() == ErrorCode::invalid_argument) {
                throw;
            }
            group_limits.learn(candidate, error);
            engine.log(fmt::format("passing over {}: {}", to_text(candidate), error.what()));
            failures[candidate.strategy] += weight_of(error.code());
            if (!first_failure) {
                first_failure = error;
                first_limit = group_limits.limit_of(candidate);
            }
            continue;
        }
        std::string reason = tuned ? tuned->reason : "the fastest by estimate";
        if (first_failure) {
            reason = fmt::format("a fallback from {}, as {}", to_text(candidates.front()), first_failure->what());
        }
        KernelChoice choice{
            .problem = problem,
            .strategy = std::string(candidate.name),
            .family = candidate.family,
            .parameters = candidate.parameters,
            .fallback = first_failure.has_value(),
            .tuned_for = tuned && !first_failure ? tuned->record_problem : "",
            .description = fmt::format("{} for {} on {}: {}{}", to_text(candidate), problem,
                                       is_native ? "the calling thread" : device.name, reason, to_text(constraints))};
        // A caller that asks for the crossover adds the native path to the description, and then logs it.
        if (tuned_crossover == nullptr) {
            engine.log(choice.description);
        }
        return choice;
    }
    if (first_failure) {
        const std::string text =
            fmt::format("cannot run {}{}: {}", problem, to_text(constraints), first_failure->what());
        // The tuner and the self-test learn the limit from the error.
        if (first_limit) {
            throw runtime::GroupTooLarge(text, *first_limit);
        }
        throw Error(first_failure->code(), text);
    }
    if (is_native) {
        fail(ErrorCode::unsupported, "the native family cannot run {}{}; use an OpenCL device", problem,
             to_text(constraints));
    }
    fail(ErrorCode::unsupported,
         "no kernel for {}{} fits {}, which has {} bytes of local memory and groups of up to {}", problem,
         to_text(constraints), device.name, device.local_memory_bytes, engine.facts().max_group_size);
}

}  // namespace clsignal::dispatch
