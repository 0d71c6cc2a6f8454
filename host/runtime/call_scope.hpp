// Sends the commands of one call to one queue, which is flushed once for the whole call.
#pragma once

#include "runtime/engine.hpp"

namespace clsignal::runtime {

/// While a scope lives, the commands that its thread gives to the engine go to the scope's queue, and are not flushed.
/// Operators therefore need not know whether they serve a host call, which has a queue of its own, or a device call.
class CallScope {
public:
    CallScope(const Engine& engine, Queue& queue);
    CallScope(const CallScope&) = delete;
    CallScope(CallScope&&) = delete;
    CallScope& operator=(const CallScope&) = delete;
    CallScope& operator=(CallScope&&) = delete;
    /// Flushes whatever a failed call has queued.
    ~CallScope();

    /// The queue of the calling thread's scope, or null if the thread has no scope for this engine.
    static Queue* queue_of(const Engine& engine);
    /// Whether the calling thread's scope will flush this queue.
    static bool flushes(const Queue& queue);

private:
    const Engine& engine_;
    Queue& queue_;
    const CallScope* outer_;
};

}  // namespace clsignal::runtime
