// A command queue that runs the library's commands in order, even if the OpenCL queue is out of order.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/engine.hpp"
#include "runtime/opencl.hpp"

namespace clsignal::runtime {

class Queue {
public:
    /// Queues one command on `queue` with the wait list `after`, sets the event `done`, and returns OpenCL's status.
    using Command =
        std::function<cl_int(cl::CommandQueue& queue, const std::vector<cl::Event>* after, cl::Event* done)>;

    /// `adopted` means that the application owns the queue, and may put its own commands on it.
    Queue(cl::CommandQueue queue, std::string device_name, bool adopted);

    [[nodiscard]] const cl::CommandQueue& handle() const { return queue_; }

    [[nodiscard]] bool is_adopted() const { return adopted_; }
    /// Notes that the application has the queue's handle, and may put its own commands on the queue.
    void expose() { exposed_ = true; }

    /// Queues the command and flushes the queue, so that other queues can wait for the command.
    /// Within a CallScope of this queue, the flush is left to the scope.
    /// `action` completes the error text "could not ...".
    CompletionPtr submit(std::string_view action, WaitList after, const Command& command);
    CompletionPtr write(const Memory& to, std::size_t offset, const void* from, std::size_t bytes);
    CompletionPtr read(const Memory& from, std::size_t offset, void* to, std::size_t bytes, WaitList after = {});

    /// Starts the commands that a CallScope has held back. try_flush() returns OpenCL's status, and flush() throws.
    void flush();
    cl_int try_flush() noexcept;

    /// The library's most recent command, or null if there has been none.
    [[nodiscard]] CompletionPtr last_command();

    /// Waits until the commands that have been queued so far, the application's included, have completed or failed.
    /// On an out-of-order queue, only the library's commands count.
    void wait_for_earlier_commands();

    /// Waits until the library's commands have completed or failed.
    void drain() noexcept;

private:
    void wait_for_last_command() noexcept;

    cl::CommandQueue queue_;
    std::string device_name_;
    bool adopted_;
    bool in_order_ = true;
    std::atomic<bool> exposed_;
    std::atomic<bool> needs_flush_ = false;
    std::mutex mutex_;
    cl::Event last_;
};

}  // namespace clsignal::runtime
