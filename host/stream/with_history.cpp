#include "stream/with_history.hpp"

namespace clsignal::stream {

KernelCall WithHistory::call_for(const call::View& input, std::size_t frames, const call::View& output,
                                 std::size_t outputs) const {
    return {.input = input,
            .frames = frames,
            .output = output,
            .outputs = outputs,
            .first = clock_.next(),
            .position = clock_.position(),
            .history = history_.present(),
            .held = history_.held()};
}

runtime::CompletionPtr WithHistory::submit(const call::View& input, std::size_t frames, const call::View& output,
                                           runtime::WaitList after) {
    KernelCall call = call_for(input, frames, output, clock_.output_frames(frames));
    call.next_history = history_.next();
    call.next_held = history_.held_after(frames);
    runtime::CompletionPtr done = launch(call, after);
    history_.advance(frames);
    clock_.advance(frames);
    return done;
}

runtime::CompletionPtr WithHistory::submit_tail(const call::View& output, runtime::WaitList after) {
    return launch(call_for({}, clock_.tail_frames(), output, clock_.tail_after(0)), after);
}

void WithHistory::start_at(std::uint64_t position) {
    clock_.start_at(position);
    history_.clear();
}

}  // namespace clsignal::stream
