#include "stream/oscillators.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/values.hpp"
#include "native/samples.hpp"

namespace clsignal::stream {

namespace {

// exp(-2 pi i phase), for a phase in units of 2^-64 cycles.
std::complex<double> phasor_of(std::uint64_t phase) {
    return std::polar(1.0, -std::numbers::pi * 0x1p-63 * static_cast<double>(static_cast<std::int64_t>(phase)));
}

}  // namespace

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
    dispatch::Table interleaved = table;
    Values phasors(phasor_table_size(steps.size()));
    for (std::size_t i = 0; i < steps.size(); ++i) {
        continued.push_back({tunings_[i].phase + tunings_[i].step * (position - retuned_at_), steps[i]});
        zero_phase.push_back({0, steps[i]});
        for (std::size_t k = 0; k < phasors.size(); ++k) {
            phasors[k] = phasor_of(steps[i] * k);
            interleaved.add(phasors[k]);
        }
        table.add_split(phasors);
    }
    auto host_phasors = native::Array<std::byte>::from_bytes(interleaved.bytes());
    if (engine_.has_device()) {
        const std::size_t bytes = steps.size() * sizeof(Tuning);
        runtime::MemoryPtr device_tunings = engine_.allocate(bytes, "the oscillators", continued.data());
        runtime::MemoryPtr zero_phase_tunings = engine_.allocate(bytes, "the oscillators", zero_phase.data());
        phasors_ = table.upload(engine_, "the oscillators");
        device_tunings_ = std::move(device_tunings);
        zero_phase_tunings_ = std::move(zero_phase_tunings);
    }
    host_phasors_ = std::move(host_phasors);
    tunings_ = std::move(continued);
    retuned_at_ = position;
    is_reset_ = false;
}

void Oscillators::reset() {
    for (Tuning& tuning : tunings_) {
        tuning.phase = 0;
    }
    retuned_at_ = 0;
    is_reset_ = true;
}

template <class T>
void Oscillators::mix_in_precision(std::size_t oscillator, std::uint64_t position, std::size_t count, const T* from,
                                   T* to) const {
    const native::Loops<T>& loops = native::widest_loops<T>(engine_.facts());
    const std::size_t table_size = phasor_table_size(tunings_.size());
    const T* phasors = reinterpret_cast<const T*>(host_phasors_.data()) + 2 * oscillator * table_size;
    const Tuning& tuning = tunings_[oscillator];
    for (std::size_t done = 0; done < count; done += table_size) {
        const std::complex<double> phasor = phasor_of(tuning.phase + tuning.step * (position + done - retuned_at_));
        const std::array start_phasor{static_cast<T>(phasor.real()), static_cast<T>(phasor.imag())};
        loops.mix(from + 2 * done, phasors, start_phasor.data(), std::min(table_size, count - done), to + 2 * done);
    }
}

void Oscillators::mix(std::size_t oscillator, std::uint64_t position, std::size_t count, const void* from,
                      void* to) const {
    if (format_of(type_).is_double()) {
        mix_in_precision(oscillator, position, count, static_cast<const double*>(from), static_cast<double*>(to));
    } else {
        mix_in_precision(oscillator, position, count, static_cast<const float*>(from), static_cast<float*>(to));
    }
}

dispatch::Arguments Oscillators::arguments(std::uint64_t position) const {
    return {{"tunings", is_reset_ ? zero_phase_tunings_ : device_tunings_},
            {"phasors", phasors_},
            {"elapsed", position - retuned_at_}};
}

}  // namespace clsignal::stream
