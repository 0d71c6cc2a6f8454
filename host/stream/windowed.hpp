// What the operators that slide taps along their input share: a clock, a history, and the arguments of
// cl/fir/stream.cl.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "stream/clock.hpp"
#include "stream/operator.hpp"

namespace clsignal::stream {

/// A kernel reads one buffer and leaves the next call's history in the other.
struct History {
    std::array<runtime::MemoryPtr, 2> buffers{};
    std::size_t capacity = 0;  ///< In frames.
    std::size_t held = 0;

    /// The same history, with room for `frames` frames of `rows` samples of `type`.
    [[nodiscard]] History grown(runtime::Engine& engine, std::size_t frames, std::size_t rows, SampleType type) const;
};

/// The default one does nothing, which is enough for a runtime to finish compiling.
struct Call {
    Port input{};  ///< Without memory, it is silence.
    std::size_t frames = 0;
    Port output{};
    std::size_t outputs = 0;
    std::int64_t first = 0;
    std::uint64_t position = 0;  ///< Of the first frame, in the stream.
    const runtime::Memory* history = nullptr;
    std::size_t held = 0;
    const runtime::Memory* next_history = nullptr;
    std::size_t next_held = 0;

    /// STREAM_ARGS, and then `more`.
    [[nodiscard]] std::vector<runtime::Argument> arguments(const runtime::Argument& zero_point,
                                                           std::initializer_list<runtime::Argument> more) const;
};

class Windowed : public Operator {
public:
    [[nodiscard]] std::size_t output_frames(std::size_t frames) const final { return clock_.outputs(frames); }
    [[nodiscard]] std::size_t tail_after(std::size_t frames) const final { return clock_.tail_after(frames); }
    [[nodiscard]] std::size_t most_outputs(std::size_t frames) const final { return clock_.most_outputs(frames); }
    [[nodiscard]] std::size_t longest_tail() const final { return clock_.longest_tail(); }

    runtime::CompletionPtr submit(const Port& input, std::size_t frames, const Port& output,
                                  runtime::WaitList after) final;
    runtime::CompletionPtr submit_tail(const Port& output, runtime::WaitList after) final;
    void reset() override;

    /// Moves the clock on and forgets the history, so that tests can begin far into a stream.
    void skip(std::size_t frames);

protected:
    explicit Windowed(const Clock& clock) : clock_(clock) {}

    virtual runtime::CompletionPtr launch(const Call& call, runtime::WaitList after) = 0;

    Clock clock_;
    History history_;

private:
    [[nodiscard]] Call call_for(const Port& input, std::size_t frames, const Port& output, std::size_t outputs) const;
};

}  // namespace clsignal::stream
