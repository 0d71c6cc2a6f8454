#include "runtime/staging_buffer.hpp"

#include <utility>

#include "math/integers.hpp"
#include "runtime/queue.hpp"
#include "runtime/quirks.hpp"

namespace clsignal::runtime {

std::shared_ptr<Queue> StagingBuffer::make_transfer_queue(Engine& engine) {
    const bool borrows = should_borrow(engine.facts().device, borrowing_granule, borrowing_granule);
    return borrows ? nullptr : engine.make_queue();
}

StagingBuffer::StagingBuffer(Engine& engine, std::shared_ptr<Queue> transfer_queue, std::size_t bytes)
    : engine_(engine), transfer_queue_(std::move(transfer_queue)) {
    engine.require_allocatable(bytes, "a block of the ring");
    if (!transfer_queue_) {
        own_.resize(math::round_up(bytes, borrowing_granule));
        host_ = own_.data();
        device_ = engine.has_device() ? engine.borrow_output(host_, own_.size()) : nullptr;
        return;
    }
    device_ = engine.allocate(bytes, "a block of the ring");
    pinned_ = std::make_unique<PinnedMemory>(engine, transfer_queue_, bytes, "a block of the ring");
    host_ = pinned_->data();
}

StagingBuffer::~StagingBuffer() { engine_.drain(); }

CompletionPtr StagingBuffer::upload(std::size_t bytes) { return queue().write(*device_, 0, host_, bytes); }

CompletionPtr StagingBuffer::download(std::size_t bytes, const CompletionPtr& after) {
    return queue().read(*device_, 0, host_, bytes, {&after, 1});
}

}  // namespace clsignal::runtime
