// An operator with operands of its own kinds, such as bits and code blocks, together with its Caller.
#pragma once

#include <utility>
#include <vector>

#include "call/caller.hpp"

namespace clsignal::call {

/// `Core` is the operator's implementation, such as an LDPC decoder.
template <class Core>
struct Callable {
    template <class... Arguments>
    explicit Callable(runtime::Engine& engine, const Arguments&... arguments)
        : caller(engine), core(engine, arguments...) {}

    /// Runs the request.
    /// The core's launches take no wait list, so an OpenCL marker that waits for `after` is queued first.
    Event run(Request request, const std::vector<Event>& after) {
        request.submit = [this, submit = std::move(request.submit)](const Piece& piece) {
            if (!piece.after.empty()) {
                caller.engine().mark(piece.after);
            }
            return submit(piece);
        };
        return caller.run(request, after);
    }

    Caller caller;
    Core core;
};

}  // namespace clsignal::call
