// A GNU Radio block that runs any clsignal stream. Every other block of the module derives from it.
#pragma once

#include <gnuradio/block.h>

#include <clsignal/any/stream.hpp>
#include <clsignal/context.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace gr::clsignal {

class runner;

/// How the ports of a block carry the samples of its stream, and how a finite stream ends.
struct stream_options {
    /// The input ports. The stream takes one sample from each port in turn.
    std::size_t inputs = 1;
    /// The samples in an input item. Must be 1 if there are several input ports.
    std::size_t input_vlen = 1;
    /// The output ports. Each output frame is divided into this many equal items.
    std::size_t outputs = 1;
    /// Lets the last output ports stay unconnected.
    bool has_optional_outputs = false;
    /// At the end of a finite stream, flushes the stream until the output lasts as long as the input.
    /// Otherwise N input items give at most floor(N * rate) output items, as in GNU Radio's decimators.
    bool flushes = true;
    /// Waits for the stream's `block_size` of input, unless the input has ended. That trades latency for speed.
    bool waits_for_whole_calls = false;
    /// Passes the tags of input port p to output port p alone. Otherwise every tag goes to every output port.
    bool pairs_ports = false;
    /// Gives real output as 16-bit integers, unscaled. Values are rounded towards zero, and saturate.
    bool has_short_output = false;
    /// Keeps the latest input, from which replace_stream() fills the history of the new stream.
    bool keeps_input = false;
    /// The type of the input items, for a derived block whose gather() converts them to the stream's type.
    std::optional<::clsignal::SampleType> input_type{};
};

/// Where a block's stream runs.
struct placement {
    /// Opens the device that `device` selects, as clsignal::Context does. An empty selector means CLSIGNAL_DEVICE.
    /// Without that variable, the block runs on the first GPU, or natively if there is no GPU.
    /// With `needs_opencl`, the default is the first OpenCL device of any kind.
    explicit CLSIGNAL_API placement(const std::string& device, bool needs_opencl = false);

    ::clsignal::Context context;
    /// The `block_size` with which to make the stream: GNU Radio's usual call, or a long call for an OpenCL device.
    std::size_t block_size;
};

/// Runs a clsignal::AnyStream with an interleaved layout in a flowgraph.
///
/// By default the block takes whatever input has arrived, so it adds no latency.
/// With any options, a finite stream is processed to its last sample.
/// A tag on input item n moves to output item round(n * rate), where the rate counts output items per input item.
/// If the stream's `block_size` is above 4096, the block asks for buffers that hold two such calls.
/// The block does likewise if the stream takes more than 4096 frames before its first output.
class CLSIGNAL_API stream_block : public gr::block {
public:
    using sptr = std::shared_ptr<stream_block>;

    /// Makes a block that owns `stream`.
    static sptr make(::clsignal::AnyStream stream, const stream_options& options = {});

    /// For derived blocks and gnuradio::make_block_sptr().
    stream_block(const std::string& name, ::clsignal::AnyStream stream, const stream_options& options);
    stream_block(const stream_block&) = delete;
    stream_block(stream_block&&) = delete;
    stream_block& operator=(const stream_block&) = delete;
    stream_block& operator=(stream_block&&) = delete;
    ~stream_block() override;

    /// Calls `change` on the stream, between two calls of the scheduler. Any thread may call this while the graph runs.
    /// `change` may retune the stream or give it new taps, but must not process samples or alter the rate.
    void with_stream(const std::function<void(::clsignal::AnyStream&)>& change);

    /// Returns a text that says what runs, on which device, and why. The wording may change.
    [[nodiscard]] std::string describe();

    // The scheduler's interface.
    bool check_topology(int inputs, int outputs) override;
    bool start() override;
    void forecast(int output_items, gr_vector_int& required_items) override;
    int general_work(int output_items, gr_vector_int& input_items, gr_vector_const_void_star& inputs,
                     gr_vector_void_star& outputs) override;

protected:
    /// Where the stream stands before the first input item.
    struct start_point {
        std::uint64_t position = 0;      ///< The input frame that the stream was started at.
        std::size_t skipped_frames = 0;  ///< The output frames to drop.
    };

    /// Starts the stream anew, whenever the graph starts with fresh buffers. By default, resets the stream.
    virtual start_point restart(::clsignal::AnyStream& stream);

    /// Returns the stream's samples for `count` input items from item `first` on. By default, interleaves the ports.
    /// The samples stay valid until the next call.
    virtual const void* gather(const gr_vector_const_void_star& inputs, std::size_t first, std::size_t count);

    /// Continues with another stream of the same shape and rate. Call this only inside with_stream().
    void replace_stream(::clsignal::AnyStream next);

    /// Each output frame has `outputs` equal parts. Gives port p the part `map[p]`, or part p if the map is shorter.
    /// Call this only inside with_stream().
    void set_output_map(const std::vector<std::size_t>& map);

    /// Adds a message port. `handle` receives the message's value: the entry `name` of a dictionary, the second part of
    /// a pair, or else the message itself. If `handle` throws, the error is logged and the graph runs on.
    void add_message_port(const std::string& name, const std::function<void(const pmt::pmt_t&)>& handle);

private:
    std::unique_lock<std::mutex> lock_stream();
    bool input_ends_within(int items);
    int half_buffer();
    int fewest_items();
    void pass_tags(std::size_t items, std::size_t output_ports);

    stream_options options_;
    std::unique_ptr<runner> runner_;
    std::mutex stream_mutex_;
    std::mutex turnstile_;
    std::weak_ptr<gr::buffer_reader> input_buffer_;  // the one that the stream has read from so far
    std::uint64_t first_input_ = 0;                  // the scheduler's numbers for the stream's first items
    std::uint64_t first_output_ = 0;
    std::vector<std::byte> interleaved_;
    std::vector<gr::tag_t> tags_;
};

}  // namespace gr::clsignal
