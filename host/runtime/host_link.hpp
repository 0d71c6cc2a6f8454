// What one host call needs for itself, so that host calls on several threads do not wait for each other.
#pragma once

#include <cstddef>
#include <map>
#include <memory>

#include "common/parallel_copier.hpp"
#include "runtime/engine.hpp"
#include "runtime/pinned_memory.hpp"

namespace clsignal::runtime {

/// A queue for the call's kernels and, on a discrete device, pinned memory and a queue for each direction of transfer.
/// The engine keeps its links, and lends each to one host call at a time.
class HostLink {
public:
    /// `kernels` is the application's queue in an adopted context, and otherwise a new queue.
    HostLink(Engine& engine, std::shared_ptr<Queue> kernels);

    [[nodiscard]] Queue& kernels() const { return *kernels_; }
    /// Returns pinned block number `block`, with room for `bytes`. Growing discards the contents.
    std::byte* pinned(std::size_t block, std::size_t bytes);
    [[nodiscard]] ParallelCopier& copier() { return copier_; }

    /// Transfers that overlap the kernels. The host's side must be pinned.
    CompletionPtr upload(const Memory& to, const std::byte* from, std::size_t bytes);
    CompletionPtr download(const Memory& from, std::byte* to, std::size_t bytes, const CompletionPtr& after);

    /// Waits for all the link's commands, and ignores failures.
    void drain() noexcept;

private:
    Queue& made(std::shared_ptr<Queue>& queue);

    Engine& engine_;
    std::shared_ptr<Queue> kernels_;
    std::shared_ptr<Queue> uploads_;  ///< The transfer queues are made at their first use.
    std::shared_ptr<Queue> downloads_;
    std::map<std::size_t, std::unique_ptr<PinnedMemory>> pinned_;
    ParallelCopier copier_;
};

}  // namespace clsignal::runtime
