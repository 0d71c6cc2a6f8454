// Blocks of host memory that go to and from a device again and again.
#pragma once

#include <cstddef>
#include <memory>

#include "clsignal/aligned.hpp"
#include "runtime/engine.hpp"

namespace clsignal::runtime {

/// Where memory is shared, the device uses the block itself and its transfers copy nothing. Otherwise the block is
/// pinned, and its transfers run on `lane`, beside the kernels.
class Shuttle {
public:
    /// A queue for transfers in one direction. Null where memory is shared.
    static std::shared_ptr<Queue> make_lane(Engine& engine);

    Shuttle(Engine& engine, std::shared_ptr<Queue> lane, std::size_t bytes);
    Shuttle(const Shuttle&) = delete;
    Shuttle(Shuttle&&) = delete;
    Shuttle& operator=(const Shuttle&) = delete;
    Shuttle& operator=(Shuttle&&) = delete;
    ~Shuttle();

    [[nodiscard]] std::byte* host() const { return host_; }
    [[nodiscard]] const MemoryPtr& device() const { return device_; }

    CompletionPtr upload(std::size_t bytes);
    CompletionPtr download(std::size_t bytes, const CompletionPtr& after);

private:
    [[nodiscard]] Queue& queue() const { return lane_ ? *lane_ : engine_.queue(); }

    Engine& engine_;
    std::shared_ptr<Queue> lane_;
    AlignedVector<std::byte> own_;
    MemoryPtr pinned_;
    MemoryPtr device_;
    std::byte* host_ = nullptr;
};

}  // namespace clsignal::runtime
