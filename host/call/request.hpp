// One call of any operator, on the host or on the device, and the checks of its operands.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "call/operand.hpp"
#include "call/view.hpp"

namespace clsignal::call {

/// The part of a call that is queued at once. A device call is one piece.
struct Piece {
    /// The start of each operand's region, in the order of Request::operands.
    std::span<const View> views;
    std::size_t first;  ///< The piece's first unit, as Request::units counts them.
    std::size_t count;  ///< The units in the piece.
    /// The piece's first command must wait for these.
    runtime::WaitList after;
};

struct Request {
    /// The inputs, and then the outputs. Either all are on the host, or all are on the device.
    std::vector<Use> operands;
    /// The frames, arrays or code blocks in the call. A host call may be split between any two units.
    std::size_t units;
    /// Queues one piece, and returns its last command. Pieces come in order.
    /// The Caller evaluates a piece's regions only after it has submitted the previous piece.
    std::function<runtime::CompletionPtr(const Piece&)> submit;
    /// If set, an output may start at an input's address.
    /// The function is called for each such call, and throws if the layout forbids working in place.
    std::function<void()> validate_in_place{};
};

/// Throws ErrorCode::unsupported if an operator with this crossover has no device path.
void require_device_path(std::size_t crossover);

/// Refuses a null address, a buffer of another context, an output that is read-only or too short, and an output that
/// overlaps another operand.
void validate(const runtime::Engine& engine, const Request& request);

}  // namespace clsignal::call
