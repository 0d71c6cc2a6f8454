#include "runtime/host_link.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/queue.hpp"

namespace clsignal::runtime {

HostLink::HostLink(Engine& engine, std::shared_ptr<Queue> kernels) : engine_(engine), kernels_(std::move(kernels)) {}

Queue& HostLink::made(std::shared_ptr<Queue>& queue) {
    if (!queue) {
        queue = engine_.make_queue();
    }
    return *queue;
}

// Pinning is slow, so a block grows in powers of two.
std::byte* HostLink::pinned(std::size_t block, std::size_t bytes) {
    std::unique_ptr<PinnedMemory>& memory = pinned_[block];
    if (!memory || memory->bytes() < bytes) {
        made(uploads_);
        const std::size_t room =
            std::min<std::size_t>(std::bit_ceil(bytes), engine_.facts().device.max_allocation_bytes);
        memory = std::make_unique<PinnedMemory>(engine_, uploads_, room, "a host call's transfers");
    }
    return memory->data();
}

CompletionPtr HostLink::upload(const Memory& to, const std::byte* from, std::size_t bytes) {
    return made(uploads_).write(to, 0, from, bytes);
}

CompletionPtr HostLink::download(const Memory& from, std::byte* to, std::size_t bytes, const CompletionPtr& after) {
    return made(downloads_).read(from, 0, to, bytes, {&after, 1});
}

void HostLink::drain() noexcept {
    for (Queue* queue : {uploads_.get(), kernels_.get(), downloads_.get()}) {
        if (queue != nullptr) {
            queue->drain();
        }
    }
}

}  // namespace clsignal::runtime
