#include "runtime/staging_buffer.hpp"

#include <utility>

#include "runtime/process.hpp"
#include "runtime/queue.hpp"

namespace clsignal::runtime {

std::shared_ptr<Queue> StagingBuffer::make_transfer_queue(Engine& engine) {
    const Device& device = engine.facts().device;
    if (device.shares_host_memory) {
        return nullptr;
    }
    const cl::CommandQueue& kernels = engine.queue().handle();
    cl_int status = CL_SUCCESS;
    cl::CommandQueue queue(kernels.getInfo<CL_QUEUE_CONTEXT>(), kernels.getInfo<CL_QUEUE_DEVICE>(), 0, &status);
    check(status, device.name, "create a queue");
    return std::make_shared<Queue>(std::move(queue), device.name, false);
}

StagingBuffer::StagingBuffer(Engine& engine, std::shared_ptr<Queue> transfer_queue, std::size_t bytes)
    : engine_(engine), transfer_queue_(std::move(transfer_queue)) {
    engine.require_allocatable(bytes, "a block of the ring");
    if (!transfer_queue_) {
        own_.resize(bytes);
        host_ = own_.data();
        device_ = engine.has_device() ? engine.borrow_output(host_, bytes) : nullptr;
        return;
    }
    device_ = engine.allocate(bytes, "a block of the ring");
    pinned_ = engine.allocate_pinned(bytes, "a block of the ring");
    cl_int status = CL_SUCCESS;
    host_ = static_cast<std::byte*>(transfer_queue_->handle().enqueueMapBuffer(
        pinned_->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status));
    check(status, engine.facts().device.name, "map pinned memory");
}

StagingBuffer::~StagingBuffer() {
    if (in_forked_child()) {
        return;
    }
    engine_.drain();
    if (transfer_queue_) {
        transfer_queue_->drain();
        transfer_queue_->handle().enqueueUnmapMemObject(pinned_->buffer, host_);
        transfer_queue_->drain();
    }
}

CompletionPtr StagingBuffer::upload(std::size_t bytes) {
    return queue().submit("queue an upload", {}, [&](auto& queue, auto* after, auto* done) {
        return queue.enqueueWriteBuffer(device_->buffer, CL_FALSE, 0, bytes, host_, after, done);
    });
}

CompletionPtr StagingBuffer::download(std::size_t bytes, const CompletionPtr& after) {
    return queue().submit("queue a download", {&after, 1}, [&](auto& queue, auto* events, auto* done) {
        return queue.enqueueReadBuffer(device_->buffer, CL_FALSE, 0, bytes, host_, events, done);
    });
}

}  // namespace clsignal::runtime
