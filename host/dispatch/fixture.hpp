// The fixture of every operator's trial: seeded noise, and the check of an output.
#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "call/view.hpp"
#include "clsignal/any/span.hpp"
#include "dispatch/task.hpp"

namespace clsignal::dispatch {

/// Samples as they are stored.
struct Samples {
    SampleType type;
    std::vector<std::byte> bytes;

    static Samples noise(SampleType type, std::size_t count, unsigned seed);

    [[nodiscard]] std::size_t size() const { return bytes.size() / format_of(type).bytes(); }
    [[nodiscard]] AnyConstSpan span() const { return {type, bytes.data(), size()}; }
    /// The value of sample i. Unsigned ones have their default zero point.
    std::complex<double> operator[](std::size_t i) const;
    [[nodiscard]] std::vector<std::complex<double>> values() const;
};

/// The right output, by the operator's definition.
struct Answer {
    SampleType type;
    std::size_t size;
    std::function<std::complex<double>(std::size_t index)> at;
    std::size_t products;  ///< The multiplications in one call of `at`.
    /// The memory offset of each element, if the output has gaps. The gaps must stay untouched.
    std::function<std::size_t(std::size_t index)> offset_of{};
    /// The samples from the first element to the last, if the output has gaps.
    std::size_t extent = 0;
    /// If set, the output is in dB, and is compared with `at` as a magnitude.
    /// In dB, the rounding of the weakest bins would outweigh everything else.
    bool is_decibels = false;
};

/// Makes a host call on zeros twice, and returns the duration of the second call, whose memory is in the cache.
double time_host_call(SampleType input, std::size_t input_size, SampleType output, std::size_t output_size,
                      const std::function<void(AnyConstSpan, AnySpan)>& call);

class Fixture {
public:
    /// The answer is computed for every element if that is quick, and otherwise at both ends and at scattered elements.
    /// The first output that agrees with the answer then becomes the reference for all other elements.
    Fixture(runtime::Engine& engine, const Samples& input, const Answer& answer);

    /// The trial's memory on the device. Null if the engine has no device.
    [[nodiscard]] const runtime::Memory* input() const { return input_.get(); }
    [[nodiscard]] const runtime::Memory* output() const { return output_.get(); }
    /// The input and the output for a candidate of this family, which are in host memory for a native candidate.
    [[nodiscard]] std::array<call::View, 2> views(KernelFamily family) const;

    /// Checks what `first_call` writes into an output full of NaN. Both calls queue their work and return its end.
    TimedCandidate enter(const std::function<runtime::CompletionPtr()>& first_call,
                         const std::function<runtime::CompletionPtr()>& usual_call,
                         KernelFamily family = KernelFamily::automatic);

    /// The samples, at most, that a trial's input or output should hold.
    static std::size_t most_samples(const runtime::Engine& engine);

private:
    /// The elements of an output without its gaps. Returns nothing if a gap has been written to.
    [[nodiscard]] std::optional<Samples> elements_of(Samples output) const;
    [[nodiscard]] double error_of(const Samples& output) const;

    runtime::Engine& engine_;
    SampleType type_;
    std::size_t size_;
    std::function<std::size_t(std::size_t)> offset_of_;
    bool is_decibels_;
    std::size_t bytes_;
    Samples host_input_;
    Samples host_output_;
    runtime::MemoryPtr input_;
    runtime::MemoryPtr output_;
    std::vector<std::pair<std::size_t, std::complex<double>>> known_;
    std::optional<Samples> verified_;
};

}  // namespace clsignal::dispatch
