#include "pipeline/ring.hpp"

#include <algorithm>

#include "common/fail.hpp"
#include "math/integers.hpp"
#include "runtime/access.hpp"
#include "stream/limits.hpp"

namespace clsignal::pipeline {

RingState::RingState(stream::FrontEnd& stream, detail::RawRing::Sink sink, const RingOptions& options)
    : stream_(stream),
      engine_(stream.engine().shared_from_this()),
      shape_(stream.op()->shape()),
      sink_(std::move(sink)) {
    require_within("blocks", options.blocks, 1, 1024);
    require_within("block_size", options.block_size, 0, stream::max_block_size);
    if (stream::has_planar_channels(shape_)) {
        refuse("the stream is planar, but a ring takes interleaved ones");
    }
    const std::size_t usual =
        shape_.block_size > 0 ? shape_.block_size : math::ceil_div(1 << 18, shape_.input_frame_size());
    input_room_ = (options.block_size > 0 ? options.block_size : usual) * shape_.input_frame_size();
    // A stream whose only output is its tail still needs an output block.
    output_room_ = std::max(stream.max_output_size(input_room_), shape_.output_frame_size());
    const std::size_t input_bytes = input_room_ * format_of(shape_.input_type).bytes();
    const std::size_t output_bytes = math::saturating_product(output_room_, format_of(shape_.output_type).bytes());
    const auto upload_queue = runtime::StagingBuffer::make_transfer_queue(*engine_);
    download_queue_ = runtime::StagingBuffer::make_transfer_queue(*engine_);
    while (blocks_.size() < options.blocks) {
        blocks_.push_back({std::make_unique<runtime::StagingBuffer>(*engine_, upload_queue, input_bytes),
                           std::make_unique<runtime::StagingBuffer>(*engine_, download_queue_, output_bytes)});
    }
    deliveries_.resize(blocks_.size());
    thread_ = std::thread([this] { deliver(); });
}

RingState::~RingState() {
    change([this] { stopping_ = true; });
    thread_.join();
}

std::pair<void*, std::size_t> RingState::acquire(bool wait) {
    acquired_ = in_flight_within(blocks_.size() - 1, wait);
    if (!acquired_) {
        return {};
    }
    return {next_block().input->host(), input_room_};
}

void RingState::commit(std::size_t count) {
    in_flight_within(blocks_.size(), false);
    if (!acquired_) {
        refuse("no block has been acquired since the last commit");
    }
    require_within("count", count, 0, input_room_);
    // Refuses a partial frame before send(), where the error would put the ring in its failed state.
    static_cast<void>(stream_.output_size(count));
    acquired_ = false;
    if (count == 0) {
        return;
    }
    send([&] {
        const Block& block = next_block();
        // All the blocks take one path, since a change to the native path would wait for the device.
        if (stream_.runs_natively(input_room_)) {
            const AnyConstSpan input(shape_.input_type, block.input->host(), count);
            return Delivery{block.output->host(), stream_.process(input, host_side(*block.output))};
        }
        const std::size_t bytes = count * format_of(shape_.input_type).bytes();
        const Event uploaded = detail::Access::event(engine_, block.input->upload(bytes));
        return download(stream_.enqueue(device_side(*block.input, shape_.input_type, count),
                                        device_side(*block.output, shape_.output_type, output_room_), {uploaded}));
    });
}

void RingState::drain() { in_flight_within(0, true); }

void RingState::flush() {
    drain();
    acquired_ = false;
    // Only a tail that is longer than a block's output allocates.
    const std::size_t tail_size = stream_.tail_size_after(0);
    std::vector<std::byte> long_tail(tail_size > output_room_ ? tail_size * format_of(shape_.output_type).bytes() : 0);
    send([&] {
        const runtime::StagingBuffer& output = *next_block().output;
        if (!long_tail.empty()) {
            return Delivery{long_tail.data(), stream_.flush(AnySpan(shape_.output_type, long_tail.data(), tail_size))};
        }
        if (stream_.runs_natively(input_room_) && stream_.flushes_natively()) {
            return Delivery{output.host(), stream_.flush(host_side(output))};
        }
        return download(stream_.enqueue_flush(device_side(output, shape_.output_type, output_room_), {}));
    });
    drain();
}

AnySpan RingState::host_side(const runtime::StagingBuffer& output) const {
    return {shape_.output_type, output.host(), output_room_};
}

AnyBuffer RingState::device_side(const runtime::StagingBuffer& block, SampleType type, std::size_t size) const {
    return detail::Access::buffer(type, {engine_, block.device(), 0, size});
}

RingState::Delivery RingState::download(const Queued& queued) {
    runtime::StagingBuffer& output = *next_block().output;
    Delivery delivery{output.host(), queued.count, detail::Access::completion(queued.done)};
    if (queued.count > 0) {
        delivery.downloaded = output.download(queued.count * format_of(shape_.output_type).bytes(), delivery.computed);
    }
    return delivery;
}

void RingState::send(const std::function<Delivery()>& produce) try {
    deliveries_[sent_ % deliveries_.size()] = produce();
    change([this] { ++sent_; });
} catch (...) {
    change([this] { failure_ = std::current_exception(); });
    throw;
}

bool RingState::in_flight_within(std::size_t most, bool wait) {
    if (std::this_thread::get_id() == thread_.get_id()) {
        refuse("a sink cannot call its own ring");
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !wait || failure_ || sent_ - delivered_ <= most; });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return sent_ - delivered_ <= most;
}

void RingState::change(const std::function<void()>& what) {
    const std::scoped_lock lock(mutex_);
    what();
    changed_.notify_all();
}

// Polls on discrete devices, since some of their drivers busy-wait on a whole core.
void RingState::wait_for(const runtime::CompletionPtr& completion) const {
    if (!completion) {
        return;
    }
    while (download_queue_ && engine_->progress(completion) == runtime::Progress::pending) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    engine_->wait(completion);
}

void RingState::deliver() try {
    for (;;) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return stopping_ || delivered_ < sent_; });
        if (stopping_) {
            return;
        }
        const Delivery& delivery = deliveries_[delivered_ % deliveries_.size()];
        lock.unlock();
        wait_for(delivery.downloaded);
        wait_for(delivery.computed);
        if (delivery.count > 0) {
            sink_(delivery.samples, delivery.count);
        }
        change([this] { ++delivered_; });
    }
} catch (...) {
    change([this] { failure_ = std::current_exception(); });
}

}  // namespace clsignal::pipeline
