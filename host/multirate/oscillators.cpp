#include "multirate/oscillators.hpp"

#include <cmath>
#include <numbers>

#include "common/fail.hpp"
#include "common/values.hpp"
#include "dispatch/stage.hpp"

namespace clsignal::multirate {

std::uint64_t step_for(double frequency) {
    if (!(std::abs(frequency) <= 1)) {
        refuse("frequency is {}, but must be from -1 to 1 cycles per sample", frequency);
    }
    const auto step = static_cast<std::uint64_t>(std::round(std::ldexp(std::fmod(std::abs(frequency), 1), 64)));
    return frequency < 0 ? 0 - step : step;
}

Oscillators::Oscillators(runtime::Engine& engine, SampleType type, std::span<const double> frequencies)
    : engine_(engine), type_(type), now_(frequencies.size(), {0, 0}) {
    retune(frequencies, 0);
}

void Oscillators::retune(std::span<const double> frequencies, std::uint64_t position) {
    if (frequencies.size() != now_.size()) {
        refuse("the number of frequencies is {}, but this operator has {}", frequencies.size(), now_.size());
    }
    std::vector<Tuning> next;
    std::vector<Tuning> fresh;
    dispatch::Table table(format_of(type_).is_double());
    Values turns(turns_for(now_.size()));
    for (std::size_t i = 0; i < now_.size(); ++i) {
        const std::uint64_t step = step_for(frequencies[i]);
        next.push_back({now_[i].phase + now_[i].step * (position - since_), step});
        fresh.push_back({0, step});
        for (std::size_t k = 0; k < turns.size(); ++k) {
            const auto phase = static_cast<double>(static_cast<std::int64_t>(step * k));
            turns[k] = std::polar(1.0, -std::numbers::pi * std::ldexp(phase, -63));
        }
        table.add_split(turns);
    }
    runtime::MemoryPtr tunings = engine_.allocate(next.size() * sizeof(Tuning), "the oscillators", next.data());
    runtime::MemoryPtr fresh_tunings = engine_.allocate(next.size() * sizeof(Tuning), "the oscillators", fresh.data());
    turns_ = table.upload(engine_, "the oscillators");
    tunings_ = std::move(tunings);
    fresh_tunings_ = std::move(fresh_tunings);
    now_ = std::move(next);
    since_ = position;
    retuned_ = true;
}

void Oscillators::reset() {
    for (Tuning& tuning : now_) {
        tuning.phase = 0;
    }
    since_ = 0;
    retuned_ = false;
}

}  // namespace clsignal::multirate
