#include "stream/with_history.hpp"

#include "stream/fractional_clock.hpp"

namespace clsignal::stream {

template <class ClockType>
ClockedHistory<ClockType>::ClockedHistory(runtime::Engine& engine, const StreamShape& shape, const ClockType& clock,
                                          History history)
    : engine_(engine),
      clock_(clock),
      history_(std::move(history)),
      input_step_(shape.layout == Layout::planar ? 1 : shape.input_channels),
      output_step_(shape.layout == Layout::planar ? 1 : shape.output_channels) {}

template <class ClockType>
std::size_t ClockedHistory<ClockType>::run_tile(call::View& input, std::size_t frames, call::View& output,
                                                std::size_t most_outputs) {
    const std::size_t outputs = std::min(clock_.output_frames(frames), most_outputs);
    HostRows& rows = history_.host_rows();
    rows.make_room(frames + tiling_.overrun);
    run({input, frames, output, outputs, clock_.next(), clock_.position(), rows, history_.held()});
    history_.advance(frames);
    clock_.advance(frames);
    input.offset += frames * input_step_;
    output.offset += outputs * output_step_;
    return outputs;
}

template <class ClockType>
KernelCall ClockedHistory<ClockType>::call_for(const call::View& input, std::size_t frames, const call::View& output,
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

template <class ClockType>
runtime::CompletionPtr ClockedHistory<ClockType>::submit(const call::View& input, std::size_t frames,
                                                         const call::View& output, runtime::WaitList after) {
    history_.move_to_path(engine_, output.is_native);
    if (output.is_native) {
        call::View next_input = input;
        call::View next_output = output;
        for (std::size_t done = 0; done < frames; done += tiling_.frames) {
            run_tile(next_input, std::min(tiling_.frames, frames - done), next_output,
                     std::numeric_limits<std::size_t>::max());
        }
        return {};
    }
    KernelCall call = call_for(input, frames, output, clock_.output_frames(frames));
    call.next_history = history_.next();
    call.next_held = history_.held_after(frames);
    runtime::CompletionPtr done = launch(call, after);
    history_.advance(frames);
    clock_.advance(frames);
    return done;
}

template <class ClockType>
runtime::CompletionPtr ClockedHistory<ClockType>::submit_tail(const call::View& output, runtime::WaitList after) {
    history_.move_to_path(engine_, output.is_native);
    if (output.is_native) {
        call::View zeros = call::View::on_host(nullptr);
        call::View next_output = output;
        const std::size_t frames = std::min(tiling_.frames, clock_.tail_frames() + 1);
        for (std::size_t outputs = clock_.tail_after(0); outputs > 0;) {
            outputs -= run_tile(zeros, frames, next_output, outputs);
        }
        return {};
    }
    return launch(call_for({}, clock_.tail_frames(), output, clock_.tail_after(0)), after);
}

template <class ClockType>
void ClockedHistory<ClockType>::start_at(std::uint64_t position) {
    clock_.start_at(position);
    history_.clear();
}

template class ClockedHistory<Clock>;
template class ClockedHistory<FractionalClock>;

}  // namespace clsignal::stream
