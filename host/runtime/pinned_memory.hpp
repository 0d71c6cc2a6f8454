// Host memory that a discrete device can reach by DMA, at the full speed of the bus.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "runtime/engine.hpp"

namespace clsignal::runtime {

/// The memory is a buffer object that stays mapped. Only its host address is used, as the host's side of transfers.
class PinnedMemory {
public:
    /// `queue` maps the memory now, and unmaps the memory at the end. `purpose` names the memory in errors.
    PinnedMemory(Engine& engine, std::shared_ptr<Queue> queue, std::size_t bytes, std::string_view purpose);
    PinnedMemory(const PinnedMemory&) = delete;
    PinnedMemory(PinnedMemory&&) = delete;
    PinnedMemory& operator=(const PinnedMemory&) = delete;
    PinnedMemory& operator=(PinnedMemory&&) = delete;
    ~PinnedMemory();

    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    std::shared_ptr<Queue> queue_;
    MemoryPtr memory_;
    std::size_t bytes_;
    std::byte* data_ = nullptr;
};

}  // namespace clsignal::runtime
