// The one path from the user's memory to an operator's kernels and back.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <vector>

#include "call/request.hpp"
#include "clsignal/event.hpp"
#include "runtime/scratch.hpp"

namespace clsignal::call {

/// Each operator has one Caller, which keeps the operator's staging memory.
///
/// A device that shares the host's memory works on the user's own spans.
/// Other devices, and misaligned spans, go through staging memory of bounded size.
class Caller {
public:
    explicit Caller(runtime::Engine& engine) : engine_(engine.shared_from_this()) {}

    [[nodiscard]] runtime::Engine& engine() const { return *engine_; }

    /// Allocates the staging memory for a usual call with operands of these sizes, if the device needs any.
    void reserve(std::initializer_list<std::size_t> operand_bytes);

    /// Validates the request, and runs it.
    /// A device call is queued behind `after`, and returns its event.
    /// A host call returns, or throws, only after the device has finished with the user's memory.
    Event run(const Request& request, const std::vector<Event>& after = {});

private:
    Event run_on_device(const Request& request, const std::vector<Event>& after);
    void run_on_host(const Request& request);
    void run_borrowed(const Request& request, std::size_t first, std::size_t count);
    void run_staged(const Request& request, std::size_t first, std::size_t count);

    std::shared_ptr<runtime::Engine> engine_;
    std::vector<runtime::Scratch> staging_;  ///< One for each operand.
};

}  // namespace clsignal::call
