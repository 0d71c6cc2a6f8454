// A reusable block of host memory for transfers to or from a device.
#pragma once

#include <cstddef>
#include <memory>

#include "clsignal/aligned.hpp"
#include "runtime/engine.hpp"
#include "runtime/pinned_memory.hpp"

namespace clsignal::runtime {

/// Where the device can work in the host's memory, the device uses the block itself and transfers copy nothing.
/// On other devices the block is pinned, and transfers run on `transfer_queue`, concurrently with the kernels.
class StagingBuffer {
public:
    /// Makes a queue for transfers in one direction. Returns null if the device can work in the host's memory.
    static std::shared_ptr<Queue> make_transfer_queue(Engine& engine);

    StagingBuffer(Engine& engine, std::shared_ptr<Queue> transfer_queue, std::size_t bytes);
    StagingBuffer(const StagingBuffer&) = delete;
    StagingBuffer(StagingBuffer&&) = delete;
    StagingBuffer& operator=(const StagingBuffer&) = delete;
    StagingBuffer& operator=(StagingBuffer&&) = delete;
    ~StagingBuffer();

    [[nodiscard]] std::byte* host() const { return host_; }
    [[nodiscard]] const MemoryPtr& device() const { return device_; }

    CompletionPtr upload(std::size_t bytes);
    CompletionPtr download(std::size_t bytes, const CompletionPtr& after);

private:
    [[nodiscard]] Queue& queue() const { return transfer_queue_ ? *transfer_queue_ : engine_.queue(); }

    Engine& engine_;
    std::shared_ptr<Queue> transfer_queue_;
    AlignedVector<std::byte> own_;
    MemoryPtr device_;
    std::unique_ptr<PinnedMemory> pinned_;
    std::byte* host_ = nullptr;
};

}  // namespace clsignal::runtime
