#include "fir/plans.hpp"

#include "fir/strategies.hpp"

namespace clsignal::fir {
namespace {

// A filter whose calls may all go to the device should not take much of the host's memory.
void require_modest_memory(const Problem& problem, const dispatch::Parameters& parameters) {
    constexpr std::size_t most_bytes = 128 << 20;
    const std::size_t frames = 2 * (problem.taps + (parameters.contains("fft_size") ? parameters.at("fft_size") : 0));
    const std::size_t bytes = frames * problem.input_signals() * problem.in_parts() * problem.scalar_bytes();
    if (bytes > most_bytes) {
        fail(ErrorCode::out_of_memory, "its delay lines need {} bytes, but the limit is {}", bytes, most_bytes);
    }
}

}  // namespace

Plans Plans::choose(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps,
                    const dispatch::Constraints& constraints, double zero_point) {
    Plans plans;
    plans.paths = choose_paths(
        engine, strategies(), problem, constraints,
        [&](const Recipe& recipe) { plans.device = std::make_unique<Plan>(engine, problem, taps, recipe, zero_point); },
        [&](const dispatch::Candidate& candidate) {
            if (plans.device) {
                require_modest_memory(problem, candidate.parameters);
            }
            plans.native = NativePlan::make(engine.facts(), problem, taps, candidate.parameters);
        });
    return plans;
}

std::vector<KernelChoice> Plans::choices() const {
    std::vector<KernelChoice> all = device ? device->inner_choices() : std::vector<KernelChoice>();
    all.insert(all.begin(), paths.choice);
    return all;
}

void Plans::set_taps(const stream::Taps& taps) const {
    const std::function<void()> switch_native_taps = native ? native->prepare_taps(taps) : nullptr;
    if (device) {
        device->set_taps(taps);
    }
    if (native) {
        switch_native_taps();
    }
}

runtime::CompletionPtr Plans::launch(const stream::KernelCall& call, runtime::WaitList after) const {
    if (native) {
        native->reset();
    }
    return device->launch(call, after);
}

void Plans::run(const stream::NativeTile& tile, std::size_t channel) const {
    if (device) {
        device->reset();
    }
    native->run(tile, channel);
}

void Plans::reset() const {
    if (device) {
        device->reset();
    }
    if (native) {
        native->reset();
    }
}

}  // namespace clsignal::fir
