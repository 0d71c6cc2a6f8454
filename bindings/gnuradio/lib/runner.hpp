// Runs a block's stream on whatever room the scheduler offers.
// Output that has no room yet, or that is not due yet, waits in a queue.
#pragma once

#include <gnuradio/clsignal/stream_block.h>

#include <clsignal/aligned.hpp>
#include <span>

#include "timeline.hpp"

namespace gr::clsignal {

/// With default buffers, the scheduler offers a block at most this many complex output samples in a call.
inline constexpr std::size_t default_call_frames = 4096;

/// The output ports during one call of the scheduler.
struct output_space {
    std::span<void* const> ports;
    std::size_t size;    ///< The items that each port has room for.
    bool is_collecting;  ///< Whether this call keeps all its output in the queue.
    std::size_t written = 0;

    [[nodiscard]] std::size_t room() const { return size - written; }
};

class runner {
public:
    /// Refuses options that do not suit the stream's shape.
    runner(::clsignal::AnyStream stream, const stream_options& options);

    [[nodiscard]] ::clsignal::AnyStream& stream() { return stream_; }
    [[nodiscard]] const timeline& time() const { return time_; }
    [[nodiscard]] std::size_t input_item_bytes() const { return input_item_bytes_; }
    [[nodiscard]] std::size_t output_item_bytes() const;
    /// The input items in one of the stream's usual calls.
    [[nodiscard]] std::size_t usual_items() const;

    /// The output items that the buffers on both sides must have time for, or 1 if default buffers suffice.
    [[nodiscard]] std::size_t buffered_outputs() const { return buffered_outputs_; }

    /// The input items since the stream began.
    [[nodiscard]] std::uint64_t consumed() const { return consumed_; }
    /// The output items since the stream began.
    [[nodiscard]] std::uint64_t delivered() const { return delivered_; }
    [[nodiscard]] bool is_flushed() const { return is_flushed_; }
    /// The queued output items that are due.
    [[nodiscard]] std::size_t deliverable() const;

    /// Forgets all input and output. The stream has just been started at `position`.
    void begin(std::uint64_t position, std::size_t skipped_frames);
    void replace(::clsignal::AnyStream next);
    void set_output_map(const std::vector<std::size_t>& map);

    /// Whether a call with these input items, and this room for output items, should only add to the queue.
    [[nodiscard]] bool collects_batch(std::size_t available, std::size_t room) const;
    /// Returns how many of the `available` input items to take next. Returns 0 if the call should end.
    [[nodiscard]] std::size_t items_to_take(std::size_t available, const output_space& space) const;
    /// Runs the stream on the samples of `items` input items, and writes the output that is due and has room.
    void process(const void* samples, std::size_t items, output_space& space);
    /// Queues the stream's tail.
    void flush();
    /// Writes the queued output that is due and has room.
    void deliver(output_space& space);

private:
    using bytes = ::clsignal::AlignedVector<std::byte>;

    [[nodiscard]] std::uint64_t due() const;
    [[nodiscard]] ::clsignal::AnySpan frames_at(std::byte* first, std::size_t frames) const;
    ::clsignal::AnySpan append_to_queue(std::size_t frames);
    void process_into_port(const ::clsignal::AnyConstSpan& input, std::size_t frames, output_space& space);
    void keep_input(const ::clsignal::AnyConstSpan& input);

    ::clsignal::AnyStream stream_;
    ::clsignal::StreamShape shape_;
    stream_options options_;
    std::size_t samples_per_item_;  // over all input ports
    std::size_t input_item_bytes_;
    std::size_t input_frame_bytes_;
    std::size_t output_frame_bytes_;
    timeline time_;
    std::size_t buffered_outputs_;
    std::vector<std::size_t> output_map_;

    std::uint64_t position_ = 0;  // the stream's next input frame
    std::uint64_t consumed_ = 0;
    std::uint64_t delivered_ = 0;
    std::size_t to_skip_ = 0;
    bool is_flushed_ = false;

    // The queue is `queued_` frames of `queue_`, from frame `queue_start_` on.
    bytes queue_;
    std::size_t queue_start_ = 0;
    std::size_t queued_ = 0;

    std::vector<std::byte> kept_input_;
};

}  // namespace gr::clsignal
