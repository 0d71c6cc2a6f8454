// Numerically controlled oscillators: the host's side of cl/stream/oscillator.cl.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dispatch/ready_stage.hpp"
#include "native/array.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// The length of each oscillator's phasor table. Many oscillators get shorter tables, which stay in the cache.
constexpr std::size_t phasor_table_size(std::size_t oscillators) { return oscillators <= 16 ? 4608 : 256; }

/// Converts cycles per sample to a phase increment. Refuses a frequency outside -1 to 1.
PhaseStep phase_step_for(double frequency);
std::vector<PhaseStep> phase_steps_for(std::span<const double> frequencies);

class Oscillators {
public:
    Oscillators(runtime::Engine& engine, SampleType type, std::span<const PhaseStep> steps);

    /// Changes the frequencies from frame `position` on, with continuous phase.
    /// If this throws, the oscillators are unchanged.
    void retune(std::span<const PhaseStep> steps, std::uint64_t position);
    /// Keeps the frequencies, and sets each phase to zero at frame 0. Allocates and frees nothing.
    void reset();

    /// OSCILLATOR_ARGS for a call that starts at frame `position`. Valid until the next retune() or reset().
    [[nodiscard]] dispatch::Arguments arguments(std::uint64_t position) const;

    /// Mixes `count` complex samples from frame `position` on with one oscillator. `to` may be `from`.
    void mix(std::size_t oscillator, std::uint64_t position, std::size_t count, const void* from, void* to) const;

private:
    template <class T>
    void mix_in_precision(std::size_t oscillator, std::uint64_t position, std::size_t count, const T* from,
                          T* to) const;

    struct Tuning {
        std::uint64_t phase;
        PhaseStep step;
    };

    runtime::Engine& engine_;
    SampleType type_;
    std::vector<Tuning> tunings_;  ///< The phases are those at frame `retuned_at_`.
    std::uint64_t retuned_at_ = 0;
    bool is_reset_ = false;  ///< Whether the kernels take `zero_phase_tunings_`.
    runtime::MemoryPtr device_tunings_;
    runtime::MemoryPtr zero_phase_tunings_;
    runtime::MemoryPtr phasors_;
    native::Array<std::byte> host_phasors_;  ///< The same tables, interleaved.
};

}  // namespace clsignal::stream
