// The interface of a streaming operator. The FrontEnd checks the calls and transfers host memory.
// A frame is one sample of every channel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "call/view.hpp"
#include "clsignal/any/stream.hpp"
#include "common/fail.hpp"
#include "common/sample_format.hpp"
#include "dispatch/choice.hpp"

namespace clsignal::stream {

/// The timing of an operator's output relative to its input. AnyStream describes the first three fields.
struct Timing {
    double rate_ratio = 1;
    double delay = 0;
    std::size_t history = 0;
    std::size_t longest_tail = 0;  ///< An upper bound on the tail, in output frames.
};

/// An oscillator's phase increment for each frame, in units of 2^-64 cycles. Sums wrap without error.
using PhaseStep = std::uint64_t;

/// Whether the input or the output has planar channels. One channel is the same in either layout.
inline bool has_planar_channels(const StreamShape& shape) {
    return shape.layout == Layout::planar && (shape.input_channels > 1 || shape.output_channels > 1);
}

class Operator;

/// A step of a pipeline that the user has named, so that it can be changed in mid-stream.
/// The user's handles share this record with the pipeline, and with any pipeline that takes that pipeline in.
struct NamedStep {
    std::string name;
    std::shared_ptr<Operator> op;
    bool is_in_branch = false;
};

/// The default methods describe an operator that gives one output frame for each input frame, with no delay.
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

    /// The number of output frames that the next `frames` input frames give.
    [[nodiscard]] virtual std::size_t output_frames(std::size_t frames) const { return frames; }
    /// A bound on output_frames() that holds at every position in the stream.
    [[nodiscard]] virtual std::size_t most_outputs(std::size_t frames) const { return frames; }
    /// The number of output frames that a flush would give after `frames` more input frames.
    [[nodiscard]] virtual std::size_t tail_after(std::size_t /*frames*/) const { return 0; }
    /// The index of the first output frame after start_at(position). Refuses a position at which that index overflows.
    [[nodiscard]] virtual std::uint64_t first_output_at(std::uint64_t position) const { return position; }

    /// The most input frames in a host call that runs natively.
    [[nodiscard]] virtual std::size_t crossover() const { return 0; }

    /// With native views, the two submit methods do the work at once, and return null.
    /// Queues the processing of `frames` input frames, which must be at least 1, and advances the stream.
    virtual runtime::CompletionPtr submit(const call::View& input, std::size_t frames, const call::View& output,
                                          runtime::WaitList after) = 0;
    /// Queues the output of the tail, which must not be empty. Only start_at() may follow.
    virtual runtime::CompletionPtr submit_tail(const call::View& /*output*/, runtime::WaitList /*after*/) { return {}; }
    /// Clears the history, and numbers the next input frame `position`. Does not throw.
    virtual void start_at(std::uint64_t position) = 0;

    /// If one of the following methods throws, the operator is unchanged.
    virtual void set_taps(std::span<const AnyConstSpan> /*filters*/, const TapChange& /*change*/) {
        refuse("this operator has no taps that can be replaced");
    }
    virtual void retune(std::span<const PhaseStep> /*steps*/) {
        refuse("this operator has no step that shifts or down-converts");
    }
    [[nodiscard]] virtual bool can_retune() const { return false; }
    virtual void set_sections(std::span<const Section> /*sections*/) { refuse("this operator has no sections"); }
    /// Waits for the operator's queued calls.
    [[nodiscard]] virtual std::vector<cf64> state() { refuse("only an Iir has a state that can be read"); }
    virtual void set_state(std::span<const cf64> /*state*/) { refuse("only an Iir has a state that can be set"); }
    /// most_outputs() and the longest tail hold for every ratio that the operator accepts.
    virtual void set_ratio(double /*ratio*/) { refuse("only a Resampler that was made with a ratio can change it"); }
    virtual void set_gain(double /*gain*/) { refuse("only a pipeline's gain step has a gain that can be set"); }
    [[nodiscard]] virtual std::vector<std::shared_ptr<NamedStep>> named_steps() const { return {}; }
};

}  // namespace clsignal::stream
