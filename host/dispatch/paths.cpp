#include "dispatch/paths.hpp"

#include <algorithm>
#include <array>

#include "common/fail.hpp"
#include "dispatch/tuning_lookup.hpp"

namespace clsignal::dispatch {
namespace {

// Longer calls always go to the device, which leaves the calling thread's core free or has more cores.
std::size_t longest_native_call(const CallUnit& unit) {
    constexpr std::size_t most_bytes = 16 << 20;
    return most_bytes / unit.bytes;
}

// How much longer the native path takes than the device, for a host call of this length, in seconds.
double extra_seconds(const TimedCandidate& device, const TimedCandidate& native, std::size_t units) {
    std::array<double, 9> differences{};
    for (double& difference : differences) {
        difference = native.time_host_call(units) - device.time_host_call(units);
    }
    std::ranges::sort(differences);
    return differences[differences.size() / 2];
}

// A host call costs about 100 microseconds before all the cores of a CPU are at work.
// A GPU is assumed to take 5 microseconds for a launch, 10 for a transfer, and 20 to start and to wake the caller.
double fixed_cycles_of_call(const runtime::DeviceFacts& facts, std::size_t launches) {
    constexpr double cycles_per_microsecond = 3000;
    const std::size_t transfers = facts.device.shares_host_memory ? 0 : 2;
    const std::size_t microseconds = facts.is_gpu() ? 20 + 5 * launches + 10 * transfers : 100;
    return cycles_per_microsecond * static_cast<double>(microseconds);
}

// Prepares the native path. The device's plan is ready, so the operator can do without that path.
bool fits_the_host(const runtime::Engine& engine, const Candidate& native,
                   const std::function<void(const Candidate&)>& prepare) {
    try {
        prepare(native);
        return true;
    } catch (const Error& error) {
        if (error.code() != ErrorCode::out_of_memory) {
            throw;
        }
        engine.log(fmt::format("passing over {}: {}", to_text(native), error.what()));
        return false;
    }
}

}  // namespace

// A call near the crossover overflows one core's cache, and so waits for memory too.
// A discrete device also needs its data copied, at about 10 GB/s.
// Cores that share one long transform make two passes over it, and so gain half as much.
std::size_t estimated_crossover(double cycles, const CallUnit& unit, const runtime::DeviceFacts& facts,
                                std::size_t launches) {
    const double call_cycles = fixed_cycles_of_call(facts, launches);
    constexpr double memory_cycles_per_byte = 0.1;
    constexpr double copy_cycles_per_byte = 0.3;
    constexpr double gpu_speed_up = 20;
    constexpr std::size_t longest_shared_bytes = 4 << 20;
    const Device& device = facts.device;
    const double speed_up = device.kind == DeviceKind::cpu ? static_cast<double>(device.compute_units) : gpu_speed_up;
    const double copying = device.shares_host_memory ? 0 : copy_cycles_per_byte * static_cast<double>(unit.bytes);
    const double in_all = cycles + memory_cycles_per_byte * static_cast<double>(unit.bytes);
    const double gain = in_all - (in_all / speed_up + copying);
    const auto longest = static_cast<double>(longest_native_call(unit));
    const auto crossover = static_cast<std::size_t>(gain > 0 ? std::min(call_cycles / gain, longest) : longest);
    const bool one_is_quicker = unit.bytes <= longest_shared_bytes && gain - in_all / speed_up < call_cycles;
    return std::max<std::size_t>(crossover, one_is_quicker && unit.is_array ? 1 : 0);
}

// The difference is nearly linear in the length, so the crossover is interpolated between two lengths.
std::size_t measured_crossover(const TimedCandidate& device, const TimedCandidate& native, const CallUnit& unit) {
    const std::size_t longest = longest_native_call(unit);
    std::size_t shorter = 0;
    double shorter_extra = 0;
    while (shorter < longest) {
        const std::size_t units = std::clamp<std::size_t>(2 * shorter, 1, longest);
        const double extra = extra_seconds(device, native, units);
        if (extra > 0) {
            const double share = shorter_extra / (shorter_extra - extra);
            return shorter + static_cast<std::size_t>(share * static_cast<double>(units - shorter));
        }
        shorter = units;
        shorter_extra = extra;
    }
    return longest;
}

Paths choose_paths(runtime::Engine& engine, const Task& task, const Constraints& requested,
                   const std::function<void(const Candidate&)>& prepare) {
    const Constraints constraints = with_settings(requested, engine.settings());
    std::optional<std::size_t> tuned;
    std::size_t launches = 1;
    const auto prepare_and_count = [&](const Candidate& candidate) {
        prepare(candidate);
        if (engine.facts().is_gpu()) {
            launches = task.stages(candidate, engine.facts()).size();
        }
    };
    Paths paths{choose(engine, task, constraints, prepare_and_count, &tuned)};
    const std::vector<Candidate> natives = native_candidates_of(task, engine.facts(), constraints);
    if (constraints.family == KernelFamily::native) {
        paths.crossover = call::always_native;
    } else if (!natives.empty()) {
        const Candidate& native = natives.front();
        const std::size_t crossover = engine.settings().crossover.value_or(
            tuned.value_or(estimated_crossover(native.cost, task.unit, engine.facts(), launches)));
        if (crossover > 0 && fits_the_host(engine, native, prepare)) {
            paths.crossover = crossover;
            paths.choice.description += fmt::format("; host calls of up to {} {} run as {}, a {} crossover", crossover,
                                                    task.unit.name, to_text(native), tuned ? "tuned" : "predicted");
        }
    }
    engine.log(paths.choice.description);
    return paths;
}

}  // namespace clsignal::dispatch
