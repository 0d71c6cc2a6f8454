#include "runtime/shuttle.hpp"

#include <utility>

#include "runtime/process.hpp"
#include "runtime/queue.hpp"

namespace clsignal::runtime {

std::shared_ptr<Queue> Shuttle::make_lane(Engine& engine) {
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

Shuttle::Shuttle(Engine& engine, std::shared_ptr<Queue> lane, std::size_t bytes)
    : engine_(engine), lane_(std::move(lane)) {
    engine.require_allocatable(bytes, "a block of the ring");
    if (!lane_) {
        own_.resize(bytes);
        host_ = own_.data();
        device_ = engine.borrow_output(host_, bytes);
        return;
    }
    device_ = engine.allocate(bytes, "a block of the ring");
    pinned_ = engine.allocate_pinned(bytes, "a block of the ring");
    cl_int status = CL_SUCCESS;
    host_ = static_cast<std::byte*>(lane_->handle().enqueueMapBuffer(
        pinned_->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status));
    check(status, engine.facts().device.name, "map pinned memory");
}

Shuttle::~Shuttle() {
    if (in_forked_child()) {
        return;
    }
    engine_.drain();
    if (lane_) {
        lane_->drain();
        lane_->handle().enqueueUnmapMemObject(pinned_->buffer, host_);
        lane_->drain();
    }
}

CompletionPtr Shuttle::upload(std::size_t bytes) {
    return queue().submit("queue an upload", {}, [&](auto& queue, auto* after, auto* done) {
        return queue.enqueueWriteBuffer(device_->buffer, CL_FALSE, 0, bytes, host_, after, done);
    });
}

CompletionPtr Shuttle::download(std::size_t bytes, const CompletionPtr& after) {
    return queue().submit("queue a download", {&after, 1}, [&](auto& queue, auto* events, auto* done) {
        return queue.enqueueReadBuffer(device_->buffer, CL_FALSE, 0, bytes, host_, events, done);
    });
}

}  // namespace clsignal::runtime
