// The host's side of cl/common/oscillator.cl.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/sample_format.hpp"
#include "runtime/engine.hpp"

namespace clsignal::multirate {

/// The length of each one's table. Many long tables would not stay in the cache.
constexpr std::size_t turns_for(std::size_t oscillators) { return oscillators <= 16 ? 4608 : 256; }

/// The phase's step for each frame, in 2^-64 of a cycle. Refuses what is not a frequency from -1 to 1.
std::uint64_t step_for(double frequency);

class Oscillators {
public:
    Oscillators(runtime::Engine& engine, SampleType type, std::span<const double> frequencies);

    /// From `position` on, where each keeps the phase that it has reached. If it throws, nothing has changed.
    void retune(std::span<const double> frequencies, std::uint64_t position);
    /// Phases of zero at position 0. It allocates nothing.
    void reset();

    [[nodiscard]] const runtime::Memory* tunings() const { return (retuned_ ? tunings_ : fresh_tunings_).get(); }
    [[nodiscard]] const runtime::Memory* turns() const { return turns_.get(); }
    [[nodiscard]] std::int64_t elapsed(std::uint64_t position) const {
        return static_cast<std::int64_t>(position - since_);
    }

private:
    struct Tuning {
        std::uint64_t phase;
        std::uint64_t step;
    };

    runtime::Engine& engine_;
    SampleType type_;
    std::vector<Tuning> now_;
    std::uint64_t since_ = 0;
    bool retuned_ = false;
    runtime::MemoryPtr tunings_;
    runtime::MemoryPtr fresh_tunings_;
    runtime::MemoryPtr turns_;
};

/// An operator with oscillators.
class Tunable {
public:
    virtual void retune(std::span<const double> frequencies) = 0;

protected:
    Tunable() = default;
    Tunable(const Tunable&) = default;
    Tunable(Tunable&&) = default;
    Tunable& operator=(const Tunable&) = default;
    Tunable& operator=(Tunable&&) = default;
    ~Tunable() = default;
};

}  // namespace clsignal::multirate
