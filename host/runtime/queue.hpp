// A command queue on which the library's own commands run in order, even if the queue itself keeps none.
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
    /// Queues one command on `queue` behind `after`, sets `done`, and returns OpenCL's status.
    using Command =
        std::function<cl_int(cl::CommandQueue& queue, const std::vector<cl::Event>* after, cl::Event* done)>;

    /// With `adopted`, the application queues work of its own here too.
    Queue(cl::CommandQueue queue, std::string device_name, bool adopted);

    [[nodiscard]] const cl::CommandQueue& handle() const { return queue_; }

    /// The queue is flushed, so that other queues can wait for the command. `action` completes "could not ...".
    CompletionPtr submit(std::string_view action, WaitList after, const Command& command);

    /// Waits for the library's commands, whatever becomes of them.
    void drain() noexcept;

private:
    cl::CommandQueue queue_;
    std::string device_name_;
    bool adopted_;
    bool in_order_ = true;
    std::mutex turn_;
    cl::Event last_;
};

}  // namespace clsignal::runtime
