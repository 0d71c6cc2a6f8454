// The blocks of a Ring, and the thread that delivers their output.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "clsignal/ring.hpp"
#include "runtime/staging_buffer.hpp"
#include "stream/front_end.hpp"

namespace clsignal::pipeline {

/// The public methods are those of Ring.
class RingState {
public:
    RingState(stream::FrontEnd& stream, detail::RawRing::Sink sink, const RingOptions& options);
    RingState(const RingState&) = delete;
    RingState(RingState&&) = delete;
    RingState& operator=(const RingState&) = delete;
    RingState& operator=(RingState&&) = delete;
    ~RingState();

    std::pair<void*, std::size_t> acquire(bool wait);
    void commit(std::size_t count);
    void drain();
    void flush();

private:
    struct Block {
        std::unique_ptr<runtime::StagingBuffer> input;
        std::unique_ptr<runtime::StagingBuffer> output;
    };

    /// Output that is on its way to the sink.
    struct Delivery {
        const std::byte* samples = nullptr;
        std::size_t count = 0;
        runtime::CompletionPtr computed{};
        runtime::CompletionPtr downloaded{};
    };

    Block& next_block() { return blocks_[sent_ % blocks_.size()]; }
    [[nodiscard]] AnySpan host_side(const runtime::StagingBuffer& output) const;
    [[nodiscard]] AnyBuffer device_side(const runtime::StagingBuffer& block, SampleType type, std::size_t size) const;
    Delivery download(const Queued& queued);
    /// Hands the result of `produce` to the ring's thread. If `produce` throws, the ring enters its failed state.
    void send(const std::function<Delivery()>& produce);
    /// Whether at most `most` blocks are in flight. With `wait`, blocks until that is true.
    /// Rethrows the ring's failure, if there is one.
    bool in_flight_within(std::size_t most, bool wait);
    /// Runs `what` under the mutex, and wakes the waiting threads.
    void change(const std::function<void()>& what);
    void wait_for(const runtime::CompletionPtr& completion) const;
    /// The body of the ring's thread.
    void deliver();

    stream::FrontEnd& stream_;
    std::shared_ptr<runtime::Engine> engine_;
    StreamShape shape_;
    detail::RawRing::Sink sink_;
    std::size_t input_room_ = 0;
    std::size_t output_room_ = 0;
    std::shared_ptr<runtime::Queue> download_queue_;
    std::vector<Block> blocks_;
    std::vector<Delivery> deliveries_;  ///< One for each block.
    bool acquired_ = false;

    std::mutex mutex_;  ///< Guards the four fields below.
    std::size_t sent_ = 0;
    std::size_t delivered_ = 0;
    bool stopping_ = false;
    std::exception_ptr failure_;
    std::condition_variable changed_;
    std::thread thread_;
};

}  // namespace clsignal::pipeline
