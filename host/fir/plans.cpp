#include "fir/plans.hpp"

#include "fir/strategies.hpp"

namespace clsignal::fir {

Plans Plans::choose(runtime::Engine& engine, const Problem& problem, const stream::Taps& taps,
                    const dispatch::Constraints& constraints, double zero_point) {
    Plans plans;
    plans.paths = choose_paths(
        engine, strategies(), problem, constraints,
        [&](const Recipe& recipe) { plans.device = std::make_unique<Plan>(engine, problem, taps, recipe, zero_point); },
        [&](const dispatch::Candidate& candidate) {
            plans.native_parameters = candidate.parameters;
            plans.native = NativePlan::make(engine.facts(), problem, taps, candidate.parameters);
        });
    return plans;
}

std::vector<KernelChoice> Plans::choices() const {
    std::vector<KernelChoice> all = device ? device->inner_choices() : std::vector<KernelChoice>();
    all.insert(all.begin(), paths.choice);
    return all;
}

void Plans::set_taps(const runtime::DeviceFacts& facts, const Problem& problem, const stream::Taps& taps) {
    std::unique_ptr<NativePlan> next = native ? NativePlan::make(facts, problem, taps, native_parameters) : nullptr;
    if (device) {
        device->set_taps(taps);
    }
    native = std::move(next);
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
