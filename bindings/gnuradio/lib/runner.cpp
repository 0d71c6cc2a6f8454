#include "runner.hpp"

#include <cstring>
#include <numeric>

#include "ports.hpp"
#include "refuse.hpp"

namespace gr::clsignal {
namespace {

using ::clsignal::AnyConstSpan;
using ::clsignal::AnySpan;
using ::clsignal::AnyStream;
using ::clsignal::sample_bytes;

// Enough output items for a call of the next block to outweigh the waking of that block's thread.
constexpr std::size_t batch_items = 2048;

void require_ports_fit(const ::clsignal::StreamShape& shape, const stream_options& options) {
    const std::size_t input_samples = options.inputs * options.input_vlen;
    if (shape.layout != ::clsignal::Layout::interleaved) {
        refuse("a block's stream must have the interleaved layout");
    }
    if (input_samples == 0 || input_samples % shape.input_frame_size() != 0 ||
        (options.inputs > 1 && options.input_vlen > 1)) {
        refuse("{} input ports with vectors of {} samples do not make whole frames of {} samples", options.inputs,
               options.input_vlen, shape.input_frame_size());
    }
    if (options.outputs == 0 || shape.output_channels % options.outputs != 0) {
        refuse("outputs is {}, but must divide the number of output channels, {}", options.outputs,
               shape.output_channels);
    }
    if (options.has_short_output && (shape.output_type != ::clsignal::SampleType::f32 || options.outputs > 1)) {
        refuse("only one output port of f32 samples can be converted to 16-bit integers");
    }
}

double item_rate(const AnyStream& stream, const stream_options& options) {
    require_ports_fit(stream.shape(), options);
    const std::size_t frames_per_item = options.inputs * options.input_vlen / stream.shape().input_frame_size();
    return stream.rate_ratio() * static_cast<double>(frames_per_item);
}

// Long calls need large buffers. So does a stream that holds much input back, as a long FFT does:
// where the graph splits before the block and joins after it, the other branch waits in the block's input buffer.
std::size_t outputs_to_buffer(const AnyStream& stream) {
    constexpr double most_samples = 1 << 24;
    const ::clsignal::StreamShape shape = stream.shape();
    const auto frame_size = static_cast<double>(shape.output_frame_size());
    const double rate = stream.rate_ratio();
    double outputs = 1;
    if (shape.block_size > default_call_frames) {
        outputs = static_cast<double>(shape.block_size) * std::min(rate, 1 / frame_size);
    }
    const std::size_t held_back = rate > 0 ? stream.input_size_for(1) / shape.input_frame_size() : 0;
    if (held_back > default_call_frames) {
        outputs = std::max(outputs, std::min(static_cast<double>(held_back) * rate, most_samples / frame_size));
    }
    return static_cast<std::size_t>(std::max(1.0, outputs));
}

}  // namespace

runner::runner(AnyStream stream, const stream_options& options)
    : stream_(std::move(stream)),
      shape_(stream_.shape()),
      options_(options),
      samples_per_item_(options.inputs * options.input_vlen),
      input_item_bytes_(options.input_vlen * sample_bytes(options.input_type.value_or(shape_.input_type))),
      input_frame_bytes_(shape_.input_frame_size() * sample_bytes(shape_.input_type)),
      output_frame_bytes_(shape_.output_frame_size() * sample_bytes(shape_.output_type)),
      time_(item_rate(stream_, options)),
      buffered_outputs_(outputs_to_buffer(stream_)) {
    set_output_map({});
}

std::size_t runner::output_item_bytes() const {
    return options_.has_short_output ? output_frame_bytes_ / 2 : output_frame_bytes_ / options_.outputs;
}

std::size_t runner::usual_items() const {
    const std::size_t frames = std::max(shape_.block_size, default_call_frames);
    return std::max<std::size_t>(1, frames * shape_.input_frame_size() / samples_per_item_);
}

std::uint64_t runner::due() const { return is_flushed_ ? time_.duration(consumed_) : time_.outputs_due(consumed_); }

std::size_t runner::deliverable() const { return std::min<std::uint64_t>(queued_, due() - delivered_); }

void runner::begin(std::uint64_t position, std::size_t skipped_frames) {
    position_ = position;
    to_skip_ = skipped_frames;
    consumed_ = 0;
    delivered_ = 0;
    queued_ = 0;
    is_flushed_ = false;
    kept_input_.clear();
}

// The new stream runs over the kept input once more, and that output is dropped.
void runner::replace(AnyStream next) {
    const std::size_t frames = std::min(kept_input_.size() / input_frame_bytes_, next.history());
    const AnyConstSpan history(shape_.input_type, kept_input_.data() + kept_input_.size() - frames * input_frame_bytes_,
                               frames * shape_.input_frame_size());
    next.start_at(position_ - frames);
    const std::size_t outputs = next.output_size(history.size) / shape_.output_frame_size();
    bytes dropped(outputs * output_frame_bytes_);
    next.process(history, frames_at(dropped.data(), outputs));
    stream_ = std::move(next);
}

void runner::set_output_map(const std::vector<std::size_t>& map) {
    output_map_.resize(options_.outputs);
    std::iota(output_map_.begin(), output_map_.end(), 0);
    std::copy_n(map.begin(), std::min(map.size(), output_map_.size()), output_map_.begin());
}

// Waking the threads downstream can cost more than the filtering, so a decimator that has a backlog collects its
// output. The output leaves as soon as no input waits, so the batches add no latency to a graph that keeps up.
bool runner::collects_batch(std::size_t available, std::size_t room) const {
    const std::size_t batch = std::min(room, batch_items);
    const bool is_decimating = time_.rate() * static_cast<double>(usual_items()) < batch_items;
    return is_decimating && available > 0 && time_.outputs_due(consumed_ + available) - delivered_ < batch;
}

// A call that has written nothing takes one item, even if that item's output has no room, so that the graph moves on.
std::size_t runner::items_to_take(std::size_t available, const output_space& space) const {
    const std::size_t most = std::min(available, usual_items());
    if (space.is_collecting) {
        return most;
    }
    if (options_.waits_for_whole_calls) {
        return deliverable() == 0 ? most : 0;
    }
    const std::size_t fitting = time_.inputs_for(space.room() - std::min(space.room(), queued_), most);
    return fitting > 0 || space.written > 0 ? fitting : std::min<std::size_t>(most, 1);
}

AnySpan runner::frames_at(std::byte* first, std::size_t frames) const {
    return {shape_.output_type, first, frames * shape_.output_frame_size()};
}

// Returns the place for `frames` more frames at the end of the queue.
AnySpan runner::append_to_queue(std::size_t frames) {
    queue_.resize(std::max(queue_.size(), (queued_ + frames) * output_frame_bytes_));
    if (queued_ > 0 && queue_start_ > 0) {
        std::memmove(queue_.data(), &queue_[queue_start_ * output_frame_bytes_], queued_ * output_frame_bytes_);
    }
    queue_start_ = 0;
    queued_ += frames;
    return frames_at(queue_.data() + (queued_ - frames) * output_frame_bytes_, frames);
}

// The stream writes straight into the port, behind the queued frames. Frames that are not due return to the queue.
void runner::process_into_port(const AnyConstSpan& input, std::size_t frames, output_space& space) {
    std::byte* const port = static_cast<std::byte*>(space.ports[0]) + space.written * output_frame_bytes_;
    std::copy_n(queue_.data() + queue_start_ * output_frame_bytes_, queued_ * output_frame_bytes_, port);
    stream_.process(input, frames_at(port + queued_ * output_frame_bytes_, frames));
    const std::size_t present = std::exchange(queued_, 0) + frames;
    const std::size_t leaving = std::min<std::uint64_t>(present, due() - delivered_);
    std::copy(port + leaving * output_frame_bytes_, port + present * output_frame_bytes_,
              static_cast<std::byte*>(append_to_queue(present - leaving).data));
    delivered_ += leaving;
    space.written += leaving;
}

void runner::process(const void* samples, std::size_t items, output_space& space) {
    const AnyConstSpan input(shape_.input_type, samples, items * samples_per_item_);
    const std::size_t frames = stream_.output_size(input.size) / shape_.output_frame_size();
    consumed_ += items;
    position_ += input.size / shape_.input_frame_size();
    const bool port_holds_frames = options_.outputs == 1 && !options_.has_short_output;
    if (port_holds_frames && !space.is_collecting && to_skip_ == 0 && queued_ + frames <= space.room()) {
        process_into_port(input, frames, space);
    } else {
        stream_.process(input, append_to_queue(frames));
        deliver(space);
    }
    if (options_.keeps_input) {
        keep_input(input);
    }
}

// Old input is erased only when it has doubled the kept input, so that each sample moves at most once.
void runner::keep_input(const AnyConstSpan& input) {
    const std::size_t needed = stream_.history() * input_frame_bytes_;
    const std::span latest(static_cast<const std::byte*>(input.data), input.size * sample_bytes(input.type));
    if (latest.size() >= needed) {
        kept_input_.assign(latest.end() - static_cast<std::ptrdiff_t>(needed), latest.end());
        return;
    }
    if (kept_input_.size() > 2 * needed) {
        kept_input_.erase(kept_input_.begin(), kept_input_.end() - static_cast<std::ptrdiff_t>(needed));
    }
    kept_input_.insert(kept_input_.end(), latest.begin(), latest.end());
}

void runner::flush() {
    stream_.flush(append_to_queue(stream_.tail_size() / shape_.output_frame_size()));
    is_flushed_ = true;
}

void runner::deliver(output_space& space) {
    const std::size_t skipped = std::min(to_skip_, queued_);
    to_skip_ -= skipped;
    queue_start_ += skipped;
    queued_ -= skipped;

    const std::size_t count = space.is_collecting ? 0 : std::min(deliverable(), space.room());
    const std::byte* const frames = queue_.data() + queue_start_ * output_frame_bytes_;
    if (options_.has_short_output) {
        narrow_to_shorts(frames, count * shape_.output_frame_size(),
                         static_cast<std::byte*>(space.ports[0]) + space.written * output_item_bytes());
    } else {
        deinterleave({frames, count, options_.outputs, output_item_bytes()}, output_map_, space.ports, space.written);
    }
    queue_start_ += count;
    queued_ -= count;
    delivered_ += count;
    space.written += count;
}

}  // namespace gr::clsignal
