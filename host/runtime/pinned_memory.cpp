#include "runtime/pinned_memory.hpp"

#include <utility>

#include "runtime/process.hpp"
#include "runtime/queue.hpp"

namespace clsignal::runtime {

PinnedMemory::PinnedMemory(Engine& engine, std::shared_ptr<Queue> queue, std::size_t bytes, std::string_view purpose)
    : queue_(std::move(queue)), memory_(engine.allocate_pinned(bytes, purpose)), bytes_(bytes) {
    cl_int status = CL_SUCCESS;
    data_ = static_cast<std::byte*>(queue_->handle().enqueueMapBuffer(
        memory_->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status));
    check(status, engine.facts().device.name, "map pinned memory");
}

PinnedMemory::~PinnedMemory() {
    if (!in_forked_child()) {
        queue_->drain();
        queue_->handle().enqueueUnmapMemObject(memory_->buffer, data_);
        queue_->drain();
    }
}

}  // namespace clsignal::runtime
