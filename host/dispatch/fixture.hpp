// What every operator's trial is made of: seeded noise on the device, and the check of an output.
#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "dispatch/task.hpp"

namespace clsignal::dispatch {

/// Samples as they are stored.
struct Samples {
    SampleType type;
    std::vector<std::byte> bytes;

    static Samples noise(SampleType type, std::size_t count, unsigned seed);

    [[nodiscard]] std::size_t size() const { return bytes.size() / format_of(type).bytes(); }
    /// The value of sample i. Unsigned ones have their default zero point.
    std::complex<double> operator[](std::size_t i) const;
    [[nodiscard]] std::vector<std::complex<double>> values() const;
};

/// An output's definition.
struct Answer {
    SampleType type;
    std::size_t size;
    std::function<std::complex<double>(std::size_t index)> at;
    std::size_t products;  ///< The work of one call of `at`.
};

class Fixture {
public:
    /// The answer is worked out everywhere if that is quick, and else at both ends and at scattered places. Then the
    /// first output that agrees with it becomes the reference for every other sample.
    Fixture(runtime::Engine& engine, const Samples& input, const Answer& answer);

    [[nodiscard]] const runtime::Memory* input() const { return input_.get(); }
    [[nodiscard]] const runtime::Memory* output() const { return output_.get(); }

    /// Checks what `first_call` writes into an output full of NaN. Both calls queue their work and return its end.
    TimedCandidate enter(const std::function<runtime::CompletionPtr()>& first_call,
                         const std::function<runtime::CompletionPtr()>& usual_call);

    /// The samples, at most, that a trial's input or output should hold.
    static std::size_t most_samples(const runtime::Engine& engine);

private:
    [[nodiscard]] double error_of(const Samples& output) const;

    runtime::Engine& engine_;
    SampleType type_;
    std::size_t bytes_;
    runtime::MemoryPtr input_;
    runtime::MemoryPtr output_;
    std::vector<std::pair<std::size_t, std::complex<double>>> known_;
    std::optional<Samples> verified_;
};

}  // namespace clsignal::dispatch
