#include "runtime/queue.hpp"

#include <utility>

#include "runtime/call_scope.hpp"
#include "runtime/process.hpp"

namespace clsignal::runtime {

Queue::Queue(cl::CommandQueue queue, std::string device_name, bool adopted)
    : queue_(std::move(queue)), device_name_(std::move(device_name)), adopted_(adopted), exposed_(adopted) {
    cl_int status = CL_SUCCESS;
    in_order_ = (queue_.getInfo<CL_QUEUE_PROPERTIES>(&status) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    check(status, device_name_, "describe its queue");
}

CompletionPtr Queue::submit(std::string_view action, WaitList after, const Command& command) {
    require_own_process();
    std::vector<cl::Event> events;
    for (const CompletionPtr& completion : after) {
        if (completion) {
            events.push_back(completion->event);
        }
    }
    auto done = std::make_shared<Completion>();
    const std::scoped_lock lock(mutex_);
    // Waiting for a command that has failed would fail every later one.
    if (!in_order_ && last_() != nullptr && last_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
        events.push_back(last_);
    }
    check(command(queue_, &events, &done->event), device_name_, action);
    last_ = done->event;
    needs_flush_ = true;
    if (!CallScope::flushes(*this)) {
        flush();
    }
    return done;
}

CompletionPtr Queue::write(const Memory& to, std::size_t offset, const void* from, std::size_t bytes) {
    return submit("queue an upload", {}, [&](auto& queue, auto* events, auto* done) {
        return queue.enqueueWriteBuffer(to.buffer, CL_FALSE, offset, bytes, from, events, done);
    });
}

CompletionPtr Queue::read(const Memory& from, std::size_t offset, void* to, std::size_t bytes, WaitList after) {
    return submit("queue a download", after, [&](auto& queue, auto* events, auto* done) {
        return queue.enqueueReadBuffer(from.buffer, CL_FALSE, offset, bytes, to, events, done);
    });
}

void Queue::flush() { check(try_flush(), device_name_, "start its queue"); }

cl_int Queue::try_flush() noexcept { return needs_flush_.exchange(false) ? queue_.flush() : CL_SUCCESS; }

void Queue::wait_for_earlier_commands() {
    if (exposed_ && in_order_) {
        submit("queue a marker", {},
               [](auto& queue, auto* events, auto* done) { return queue.enqueueMarkerWithWaitList(events, done); });
    }
    wait_for_last_command();
}

CompletionPtr Queue::last_command() {
    const std::scoped_lock lock(mutex_);
    return last_() == nullptr ? nullptr : std::make_shared<Completion>(Completion{last_});
}

// An adopted queue is not finished, since the application's commands may wait for an event that it sets later.
// The last command is always waited for, since some runtimes' finish() ignores commands that were already flushed.
void Queue::drain() noexcept {
    if (!adopted_) {
        queue_.finish();
    }
    wait_for_last_command();
}

void Queue::wait_for_last_command() noexcept {
    static_cast<void>(try_flush());
    std::unique_lock lock(mutex_);
    const cl::Event last = last_;
    lock.unlock();
    if (last() != nullptr && last.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
        last.wait();
    }
}

}  // namespace clsignal::runtime
