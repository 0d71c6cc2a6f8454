// The one path from the user's memory to an operator's kernels and back.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <vector>

#include "call/poller.hpp"
#include "call/request.hpp"
#include "call/staging.hpp"
#include "clsignal/event.hpp"

namespace clsignal::call {

/// Each operator has one Caller, which keeps the operator's staging memory.
///
/// A device that can work in the host's memory gets the user's own spans.
/// Other devices, and misaligned spans, go through staging memory of bounded size.
/// If the runtime is known to make no copy of a span, the span's buffer object is reused and is not read back.
class Caller {
public:
    explicit Caller(runtime::Engine& engine);

    [[nodiscard]] runtime::Engine& engine() const { return *engine_; }

    /// Allocates the staging memory for a usual call with operands of these sizes, if the device needs any.
    void reserve(std::initializer_list<std::size_t> operand_bytes);

    /// Validates the request, and runs it.
    /// A device call is queued behind `after`, and returns its event.
    /// A host call follows the device calls that are queued, but does not wait for the host calls of other threads.
    /// A host call returns, or throws, only after the device has finished with the user's memory.
    Event run(const Request& request, const std::vector<Event>& after = {});

private:
    /// A buffer object over the user's memory. Between calls the memory may be freed, since no command uses the buffer.
    struct Borrowed {
        const std::byte* start;
        std::size_t bytes;
        bool written;
        runtime::MemoryPtr memory;
    };

    Event run_on_device(const Request& request, const std::vector<Event>& after);
    void run_on_host(const Request& request);
    void run_borrowed(const Request& request, std::size_t first, std::size_t count);
    [[nodiscard]] bool is_zero_copy(const std::byte* start) const;
    runtime::MemoryPtr borrow(std::byte* start, std::size_t bytes, bool written);

    std::shared_ptr<runtime::Engine> engine_;
    Staging staging_;
    std::size_t zero_copy_alignment_;
    std::vector<Borrowed> borrowed_;  ///< The most recent zero-copy spans, oldest first.
    Poller poller_;
};

}  // namespace clsignal::call
