// What a streaming operator provides. The Driver checks calls and moves host memory for it.
#pragma once

#include <cstddef>
#include <string>

#include "common/sample_format.hpp"
#include "runtime/engine.hpp"

namespace clsignal::stream {

struct Shape {
    std::size_t input_bytes = 0;  ///< Of one sample.
    std::size_t output_bytes = 0;
    std::size_t input_streams = 1;
    std::size_t output_streams = 1;
    Layout layout = Layout::interleaved;
    std::size_t block_size = 0;  ///< Frames in the usual call; 0 if unknown.
};

/// Where samples lie on the device. Both numbers count samples.
struct Port {
    const runtime::Memory* memory = nullptr;
    std::size_t offset = 0;
    std::size_t pitch = 0;  ///< From one stream's first sample to the next one's.
};

class Operator {
public:
    Operator() = default;
    Operator(const Operator&) = delete;
    Operator(Operator&&) = delete;
    Operator& operator=(const Operator&) = delete;
    Operator& operator=(Operator&&) = delete;
    virtual ~Operator() = default;

    [[nodiscard]] virtual Shape shape() const = 0;
    /// Output frames for the next `frames` of input.
    [[nodiscard]] virtual std::size_t output_frames(std::size_t frames) const = 0;
    /// The output frames in the tail, if `frames` more of input came first.
    [[nodiscard]] virtual std::size_t tail_after(std::size_t frames) const = 0;
    /// Bounds on the two that hold at every position in the stream.
    [[nodiscard]] virtual std::size_t most_outputs(std::size_t frames) const = 0;
    [[nodiscard]] virtual std::size_t longest_tail() const = 0;
    [[nodiscard]] virtual std::string describe() const = 0;

    /// Queues at least one frame and moves the stream on.
    virtual runtime::CompletionPtr submit(const Port& input, std::size_t frames, const Port& output,
                                          runtime::WaitList after) = 0;
    /// Queues a tail that is not empty. Only reset() may follow.
    virtual runtime::CompletionPtr submit_tail(const Port& output, runtime::WaitList after) = 0;
    virtual void reset() = 0;
};

/// No frames stand for the tail.
inline runtime::CompletionPtr submit_or_tail(Operator& op, const Port& input, std::size_t frames, const Port& output,
                                             runtime::WaitList after) {
    return frames > 0 ? op.submit(input, frames, output, after) : op.submit_tail(output, after);
}

inline std::size_t outputs_or_tail(const Operator& op, std::size_t frames) {
    return frames > 0 ? op.output_frames(frames) : op.tail_after(0);
}

}  // namespace clsignal::stream
