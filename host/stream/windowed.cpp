#include "stream/windowed.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "dispatch/stage.hpp"

namespace clsignal::stream {

History History::grown(runtime::Engine& engine, std::size_t frames, std::size_t rows, SampleType type) const {
    // Kernels count the history's samples in 32 bits.
    constexpr std::size_t most_samples = std::size_t{1} << 31;
    if (frames <= capacity) {
        return *this;
    }
    if (frames * rows > most_samples) {
        refuse("{} taps in each of {} channels need a history of {} samples, but the limit is {}", frames + 1, rows,
               frames * rows, most_samples);
    }
    const std::size_t frame_bytes = rows * format_of(type).bytes();
    History result{.capacity = frames, .held = held};
    for (runtime::MemoryPtr& buffer : result.buffers) {
        buffer = engine.allocate(frames * frame_bytes, "the filter's history");
    }
    if (held > 0) {
        engine.copy(*buffers[0], 0, *result.buffers[0], 0, held * frame_bytes);
    }
    return result;
}

std::vector<runtime::Argument> Call::arguments(const runtime::Argument& zero_point,
                                               std::initializer_list<runtime::Argument> more) const {
    using dispatch::as_long;
    std::vector<runtime::Argument> all{input.memory,
                                       as_long(input.offset),
                                       as_long(input.pitch),
                                       as_long(input.memory == nullptr ? 0 : frames),
                                       as_long(frames),
                                       zero_point,
                                       history,
                                       as_long(held),
                                       next_history,
                                       as_long(next_held),
                                       output.memory,
                                       as_long(output.offset),
                                       as_long(output.pitch),
                                       first,
                                       as_long(outputs)};
    all.insert(all.end(), more);
    return all;
}

Call Windowed::call_for(const Port& input, std::size_t frames, const Port& output, std::size_t outputs) const {
    return {.input = input,
            .frames = frames,
            .output = output,
            .outputs = outputs,
            .first = clock_.next(),
            .position = clock_.position(),
            .history = history_.buffers[0].get(),
            .held = history_.held};
}

runtime::CompletionPtr Windowed::submit(const Port& input, std::size_t frames, const Port& output,
                                        runtime::WaitList after) {
    Call call = call_for(input, frames, output, clock_.outputs(frames));
    call.next_history = history_.buffers[1].get();
    call.next_held = std::min(history_.capacity, history_.held + frames);
    runtime::CompletionPtr done = launch(call, after);
    std::swap(history_.buffers[0], history_.buffers[1]);
    history_.held = call.next_held;
    clock_.advance(frames);
    return done;
}

runtime::CompletionPtr Windowed::submit_tail(const Port& output, runtime::WaitList after) {
    return launch(call_for({}, clock_.tail_frames(), output, clock_.tail_after(0)), after);
}

void Windowed::reset() {
    clock_.reset();
    history_.held = 0;
}

void Windowed::skip(std::size_t frames) {
    clock_.advance(frames);
    history_.held = 0;
}

}  // namespace clsignal::stream
