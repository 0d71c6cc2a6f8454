// Polls a command for a bounded time, so that a short host call ends without the cost of waking a sleeping thread.
#pragma once

#include <cstddef>

#include "runtime/engine.hpp"

namespace clsignal::call {

/// A polling thread competes with a CPU runtime's workers, so a call on much data never polls.
/// An operator that takes long over little data seldom polls.
/// Polling changes only how soon a call returns. The command must still be waited for, which reports its failure.
class Poller {
public:
    explicit Poller(const runtime::Engine& engine);

    /// Returns when the command has ended or the time is up. Returns at once if polling is unlikely to gain.
    /// `bytes` is the size of all the call's operands.
    void poll(const runtime::Engine& engine, const runtime::CompletionPtr& command, std::size_t bytes);

private:
    bool runtime_gains_;
    std::size_t calls_to_skip_ = 0;
    std::size_t next_skip_ = 0;  ///< The calls to skip after the next timeout. Grows with each timeout in a row.
};

}  // namespace clsignal::call
