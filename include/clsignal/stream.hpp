// The calls that every streaming operator shares.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clsignal/any/stream.hpp"
#include "clsignal/buffer.hpp"
#include "clsignal/event.hpp"
#include "clsignal/types.hpp"

namespace clsignal::detail {

/// An AnyStream whose sample types are checked at compile time.
///
/// Sizes count samples over all channels.
/// However the input is divided into calls, the output is the same, apart from rounding.
/// A refused call changes nothing.
/// A stream is move-only, and serves one thread at a time.
template <class In, class Out>
class Stream {
public:
    /// Consumes all of `input`, writes output_size(input.size()) samples, and returns that count. Blocks.
    std::size_t process(std::span<const In> input, std::span<Out> output) { return any_.process(input, output); }

    /// Writes the tail, returns its size, and resets the stream. Blocks.
    /// A filter's tail is the output that would still follow if the input fell silent.
    std::size_t flush(std::span<Out> output) { return any_.flush(output); }

    /// Queues process() on device buffers, to start once the events in `after` are complete. Does not block.
    Queued enqueue(const Buffer<In>& input, const Buffer<Out>& output, const std::vector<Event>& after = {}) {
        return any_.enqueue(input, output, after);
    }

    /// Queues flush() into a device buffer. Does not block.
    Queued enqueue_flush(const Buffer<Out>& output, const std::vector<Event>& after = {}) {
        return any_.enqueue_flush(output, after);
    }

    /// Starts a new stream. After a failure on the device, the stream refuses input until it is reset.
    void reset() { any_.reset(); }

    /// Returns exactly how many samples the next call writes for this much input.
    [[nodiscard]] std::size_t output_size(std::size_t input_size) const { return any_.output_size(input_size); }

    /// Returns an output size that suffices for this much input at every position in the stream.
    [[nodiscard]] std::size_t max_output_size(std::size_t input_size) const { return any_.max_output_size(input_size); }

    /// Returns exactly how many samples flush() would write now.
    [[nodiscard]] std::size_t tail_size() const { return any_.tail_size(); }

    /// Returns the group delay in input frames, which is (N - 1) / 2 for N symmetric taps. See AnyStream::delay().
    [[nodiscard]] double delay() const { return any_.delay(); }

    /// Returns the kernels that run, in the order of the signal's flow.
    [[nodiscard]] std::vector<KernelChoice> choices() const { return any_.choices(); }

    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe() const { return any_.describe(); }

    /// Returns this stream with run-time types. AnyStream has further queries, and start_at().
    [[nodiscard]] AnyStream& any() { return any_; }
    /// Returns this stream with run-time types, for its further queries.
    [[nodiscard]] const AnyStream& any() const { return any_; }

protected:
    explicit Stream(AnyStream stream) : any_(std::move(stream)) {}

private:
    AnyStream any_;
};

}  // namespace clsignal::detail
