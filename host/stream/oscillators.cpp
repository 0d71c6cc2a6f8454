#include "stream/oscillators.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/values.hpp"

namespace clsignal::stream {

PhaseStep phase_step_for(double frequency) {
    if (!(std::abs(frequency) <= 1)) {
        refuse("frequency is {}, but must be from -1 to 1 cycles per sample", frequency);
    }
    const auto step = static_cast<PhaseStep>(std::round(std::ldexp(std::fmod(std::abs(frequency), 1), 64)));
    return frequency < 0 ? 0 - step : step;
}

std::vector<PhaseStep> phase_steps_for(std::span<const double> frequencies) {
    std::vector<PhaseStep> steps(frequencies.size());
    std::ranges::transform(frequencies, steps.begin(), phase_step_for);
    return steps;
}

Oscillators::Oscillators(runtime::Engine& engine, SampleType type, std::span<const PhaseStep> steps)
    : engine_(engine), type_(type), tunings_(steps.size(), {0, 0}) {
    retune(steps, 0);
}

void Oscillators::retune(std::span<const PhaseStep> steps, std::uint64_t position) {
    if (steps.size() != tunings_.size()) {
        refuse("the number of frequencies is {}, but this operator has {}", steps.size(), tunings_.size());
    }
    std::vector<Tuning> continued;
    std::vector<Tuning> zero_phase;
    dispatch::Table table(format_of(type_).is_double());
    Values phasors(phasor_table_size(steps.size()));
    for (std::size_t i = 0; i < steps.size(); ++i) {
        continued.push_back({tunings_[i].phase + tunings_[i].step * (position - retuned_at_), steps[i]});
        zero_phase.push_back({0, steps[i]});
        for (std::size_t k = 0; k < phasors.size(); ++k) {
            const auto phase = static_cast<double>(static_cast<std::int64_t>(steps[i] * k));
            phasors[k] = std::polar(1.0, -std::numbers::pi * std::ldexp(phase, -63));
        }
        table.add_split(phasors);
    }
    const std::size_t bytes = steps.size() * sizeof(Tuning);
    runtime::MemoryPtr device_tunings = engine_.allocate(bytes, "the oscillators", continued.data());
    runtime::MemoryPtr zero_phase_tunings = engine_.allocate(bytes, "the oscillators", zero_phase.data());
    phasors_ = table.upload(engine_, "the oscillators");
    device_tunings_ = std::move(device_tunings);
    zero_phase_tunings_ = std::move(zero_phase_tunings);
    tunings_ = std::move(continued);
    retuned_at_ = position;
}

void Oscillators::reset() {
    for (Tuning& tuning : tunings_) {
        tuning.phase = 0;
    }
    retuned_at_ = 0;
    device_tunings_ = zero_phase_tunings_;
}

dispatch::Arguments Oscillators::arguments(std::uint64_t position) const {
    return {{"tunings", device_tunings_}, {"phasors", phasors_}, {"elapsed", position - retuned_at_}};
}

}  // namespace clsignal::stream
