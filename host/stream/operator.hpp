// What a streaming operator provides. The FrontEnd checks calls and moves host memory for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "call/view.hpp"
#include "clsignal/any/stream.hpp"
#include "common/fail.hpp"
#include "common/sample_format.hpp"
#include "dispatch/choice.hpp"

namespace clsignal::stream {

/// How an operator's output lies in time. AnyStream describes the first three fields.
struct Timing {
    double rate_ratio = 1;
    double delay = 0;
    std::size_t history = 0;
    std::size_t longest_tail = 0;  ///< In output frames, at any position.
};

/// An oscillator's phase increment for each frame, in units of 2^-64 cycles. Sums wrap without error.
using PhaseStep = std::uint64_t;

/// The defaults are those of an operator that gives one output frame for each input frame, at once.
class Operator {
public:
    Operator() = default;
    Operator(const Operator&) = delete;
    Operator(Operator&&) = delete;
    Operator& operator=(const Operator&) = delete;
    Operator& operator=(Operator&&) = delete;
    virtual ~Operator() = default;

    [[nodiscard]] virtual StreamShape shape() const = 0;
    [[nodiscard]] virtual Timing timing() const { return {}; }
    [[nodiscard]] virtual std::vector<KernelChoice> choices() const = 0;
    [[nodiscard]] virtual std::string describe() const { return dispatch::describe(choices(), "; then "); }

    /// The output frames for the next `frames` of input.
    [[nodiscard]] virtual std::size_t output_frames(std::size_t frames) const { return frames; }
    /// A bound on output_frames() that holds at every position in the stream.
    [[nodiscard]] virtual std::size_t most_outputs(std::size_t frames) const { return frames; }
    /// The output frames in the tail, if `frames` more of input came first.
    [[nodiscard]] virtual std::size_t tail_after(std::size_t /*frames*/) const { return 0; }
    /// The number of the first output frame after start_at(position). Refuses a position that is out of reach.
    [[nodiscard]] virtual std::uint64_t first_output_at(std::uint64_t position) const { return position; }

    /// Queues at least one frame, and advances the stream.
    virtual runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                          runtime::WaitList after) = 0;
    /// Queues a tail that is not empty. Only start_at() may follow.
    virtual runtime::CompletionPtr submit_tail(const call::View& /*output*/, runtime::WaitList /*after*/) { return {}; }
    /// Forgets all input, and takes the next frame as frame `position`. Does not throw.
    virtual void start_at(std::uint64_t position) = 0;

    /// If these throw, nothing has changed.
    virtual void set_taps(std::span<const AnyConstSpan> /*filters*/, const TapChange& /*change*/) {
        refuse("this operator has no taps that can be replaced");
    }
    virtual void retune(std::span<const PhaseStep> /*steps*/) {
        refuse("this operator has no step that shifts or down-converts");
    }
    [[nodiscard]] virtual bool can_retune() const { return false; }
};

}  // namespace clsignal::stream
