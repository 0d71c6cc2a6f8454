// The blocks of a Ring, and the thread that delivers their output.
#include "clsignal/ring.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "common/fail.hpp"
#include "fir/problem.hpp"
#include "math/integers.hpp"
#include "runtime/shuttle.hpp"
#include "stream/make.hpp"

namespace clsignal::pipeline {

class Conveyor {
public:
    Conveyor(stream::Driver& driver, detail::RawRing::Sink sink, const RingOptions& options)
        : driver_(driver), engine_(driver.engine()), shape_(driver.op().shape()), sink_(std::move(sink)) {
        require_within("blocks", options.blocks, 1, 1024);
        require_within("block_size", options.block_size, 0, fir::max_block_size);
        if (shape_.layout == Layout::planar && shape_.output_streams > 1) {
            refuse("the stream is planar, but a ring takes interleaved ones");
        }
        const std::size_t usual =
            shape_.block_size > 0 ? shape_.block_size : math::ceil_div(1 << 18, shape_.input_streams);
        const std::size_t frames = options.block_size > 0 ? options.block_size : usual;
        input_room_ = frames * shape_.input_streams;
        output_room_ = math::saturating_product(driver.op().most_outputs(frames), shape_.output_streams);
        const auto up = runtime::Shuttle::make_lane(*engine_);
        down_ = runtime::Shuttle::make_lane(*engine_);
        while (blocks_.size() < options.blocks) {
            blocks_.push_back({std::make_unique<runtime::Shuttle>(*engine_, up, input_room_ * shape_.input_bytes),
                               std::make_unique<runtime::Shuttle>(
                                   *engine_, down_, math::saturating_product(output_room_, shape_.output_bytes))});
        }
        thread_ = std::thread([this] { deliver(); });
    }

    Conveyor(const Conveyor&) = delete;
    Conveyor(Conveyor&&) = delete;
    Conveyor& operator=(const Conveyor&) = delete;
    Conveyor& operator=(Conveyor&&) = delete;

    ~Conveyor() {
        change([this] { stopping_ = true; });
        thread_.join();
    }

    std::pair<void*, std::size_t> acquire(bool wait) {
        acquired_ = in_flight_within(blocks_.size() - 1, wait);
        return acquired_ ? std::pair<void*, std::size_t>(next().input->host(), input_room_)
                         : std::pair<void*, std::size_t>();
    }

    void commit(std::size_t count) {
        in_flight_within(blocks_.size(), false);
        if (!acquired_) {
            refuse("no block has been acquired since the last commit");
        }
        require_within("count", count, 0, input_room_);
        static_cast<void>(driver_.output_size(count));
        acquired_ = false;
        if (count > 0) {
            send([&](Block& block) {
                const Event uploaded = detail::Access::event(engine_, block.input->upload(count * shape_.input_bytes));
                return driver_.enqueue({engine_, block.input->device(), 0, count}, output_of(block), {uploaded});
            });
        }
    }

    void drain(bool with_tail) {
        in_flight_within(0, true);
        if (with_tail) {
            acquired_ = false;
            // Only a tail that is longer than a block's output allocates.
            if (driver_.tail_size() > output_room_) {
                std::vector<std::byte> tail(driver_.tail_size() * shape_.output_bytes);
                sink_(tail.data(), driver_.flush(tail.data(), driver_.tail_size()));
                return;
            }
            send([&](Block& block) { return driver_.enqueue_flush(output_of(block), {}); });
            in_flight_within(0, true);
        }
    }

private:
    struct Block {
        std::unique_ptr<runtime::Shuttle> input;
        std::unique_ptr<runtime::Shuttle> output;
        runtime::CompletionPtr computed{};
        runtime::CompletionPtr downloaded{};
        std::size_t count = 0;
    };

    Block& next() { return blocks_[sent_ % blocks_.size()]; }
    [[nodiscard]] detail::RawBuffer output_of(const Block& block) const {
        return {engine_, block.output->device(), 0, output_room_};
    }

    template <class Change>
    void change(const Change& what) {
        const std::scoped_lock lock(mutex_);
        what();
        changed_.notify_all();
    }

    // Whether no more than `most` blocks are in flight. It throws the ring's failure, if there is one.
    bool in_flight_within(std::size_t most, bool wait) {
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

    template <class Enqueue>
    void send(const Enqueue& enqueue) try {
        Block& block = next();
        const Queued queued = enqueue(block);
        block.count = queued.count;
        block.computed = detail::Access::completion(queued.done);
        block.downloaded =
            queued.count > 0 ? block.output->download(queued.count * shape_.output_bytes, block.computed) : nullptr;
        change([this] { ++sent_; });
    } catch (...) {
        change([this] { failure_ = std::current_exception(); });
        throw;
    }

    // Some drivers for discrete devices spin a core while they wait.
    void wait_for(const runtime::CompletionPtr& completion) const {
        while (down_ && engine_->progress(completion) == runtime::Progress::pending) {
            std::this_thread::sleep_for(std::chrono::microseconds(50));
        }
        engine_->wait(completion);
    }

    void deliver() try {
        for (;;) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [this] { return stopping_ || delivered_ < sent_; });
            if (stopping_) {
                return;
            }
            const Block& block = blocks_[delivered_ % blocks_.size()];
            lock.unlock();
            wait_for(block.downloaded);
            wait_for(block.computed);
            if (block.count > 0) {
                sink_(block.output->host(), block.count);
            }
            change([this] { ++delivered_; });
        }
    } catch (...) {
        change([this] { failure_ = std::current_exception(); });
    }

    stream::Driver& driver_;
    std::shared_ptr<runtime::Engine> engine_;
    stream::Shape shape_;
    detail::RawRing::Sink sink_;
    std::size_t input_room_ = 0;
    std::size_t output_room_ = 0;
    std::shared_ptr<runtime::Queue> down_;
    std::vector<Block> blocks_;
    bool acquired_ = false;

    std::mutex mutex_;  ///< Guards the four below.
    std::size_t sent_ = 0;
    std::size_t delivered_ = 0;
    bool stopping_ = false;
    std::exception_ptr failure_;
    std::condition_variable changed_;
    std::thread thread_;
};

}  // namespace clsignal::pipeline

namespace clsignal::detail {

RawRing::RawRing(RawStream& stream, Sink sink, const RingOptions& options)
    : conveyor_(std::make_unique<pipeline::Conveyor>(stream.driver(), std::move(sink), options)) {}
RawRing::RawRing(RawRing&& other) noexcept = default;
RawRing& RawRing::operator=(RawRing&& other) noexcept = default;
RawRing::~RawRing() = default;

pipeline::Conveyor& RawRing::conveyor() const {
    if (!conveyor_) {
        refuse("this ring has been moved from");
    }
    return *conveyor_;
}

std::pair<void*, std::size_t> RawRing::acquire(bool wait) { return conveyor().acquire(wait); }
void RawRing::commit(std::size_t count) { conveyor().commit(count); }
void RawRing::drain(bool with_tail) { conveyor().drain(with_tail); }

}  // namespace clsignal::detail
