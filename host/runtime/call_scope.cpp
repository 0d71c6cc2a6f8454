#include "runtime/call_scope.hpp"

#include <utility>

#include "runtime/queue.hpp"

namespace clsignal::runtime {
namespace {

thread_local const CallScope* innermost_scope = nullptr;

}  // namespace

CallScope::CallScope(const Engine& engine, Queue& queue)
    : engine_(engine), queue_(queue), outer_(std::exchange(innermost_scope, this)) {}

CallScope::~CallScope() {
    innermost_scope = outer_;
    static_cast<void>(queue_.try_flush());
}

Queue* CallScope::queue_of(const Engine& engine) {
    return innermost_scope != nullptr && &innermost_scope->engine_ == &engine ? &innermost_scope->queue_ : nullptr;
}

bool CallScope::flushes(const Queue& queue) { return innermost_scope != nullptr && &innermost_scope->queue_ == &queue; }

}  // namespace clsignal::runtime
