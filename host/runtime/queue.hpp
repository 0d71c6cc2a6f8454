// A command queue that runs the library's commands in order, even if the OpenCL queue is out of order.
#pragma once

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

    /// Queues the command and flushes the queue, so that other queues can wait for the command.
    /// `action` completes the error text "could not ...".
    CompletionPtr submit(std::string_view action, WaitList after, const Command& command);

    /// The library's most recent command, or null if there has been none.
    [[nodiscard]] CompletionPtr last_command();

    /// Waits until the library's commands have completed or failed.
    void drain() noexcept;

private:
    cl::CommandQueue queue_;
    std::string device_name_;
    bool adopted_;
    bool in_order_ = true;
    std::mutex mutex_;
    cl::Event last_;
};

}  // namespace clsignal::runtime
