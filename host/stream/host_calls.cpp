#include "stream/host_calls.hpp"

#include <algorithm>

#include "common/addresses.hpp"

namespace clsignal::stream {
namespace {

constexpr std::size_t staging_limit_bytes = 64 << 20;

// Interleaved streams move as one row of whole frames, planar ones as a row each.
struct Rows {
    std::size_t count;
    std::size_t frame_bytes;
};

Rows rows_of(Layout layout, std::size_t streams, std::size_t sample_bytes) {
    return layout == Layout::planar ? Rows{streams, sample_bytes} : Rows{1, streams * sample_bytes};
}

}  // namespace

std::size_t pitch_of(Layout layout, std::size_t streams, std::size_t size) {
    return layout == Layout::planar ? size / streams : 1;
}

std::size_t extent_of(Layout layout, std::size_t streams, std::size_t pitch, std::size_t frames) {
    return layout == Layout::planar && frames > 0 ? (streams - 1) * pitch + frames : streams * frames;
}

HostCalls::HostCalls(runtime::Engine& engine, Operator& op) : engine_(engine), op_(op), shape_(op.shape()) {
    if (!engine.facts().device.shares_host_memory) {
        reserve(shape_.block_size);
    }
}

void HostCalls::run(const HostCall& call) {
    try {
        if (!run_borrowed(call)) {
            run_staged(call);
        }
    } catch (...) {
        engine_.drain();
        throw;
    }
}

bool HostCalls::run_borrowed(const HostCall& call) {
    const Device& device = engine_.facts().device;
    const std::size_t input_size = call.frames * shape_.input_streams;
    const std::size_t input_bytes = input_size * shape_.input_bytes;
    const std::size_t output_bytes =
        extent_of(shape_.layout, shape_.output_streams, call.output_pitch, outputs_or_tail(op_, call.frames)) *
        shape_.output_bytes;
    if (!device.shares_host_memory || std::max(input_bytes, output_bytes) > device.max_allocation_bytes ||
        !is_aligned(call.input, shape_.input_bytes) || !is_aligned(call.output, shape_.output_bytes)) {
        return false;
    }
    const runtime::MemoryPtr input = engine_.borrow_input(call.input, input_bytes);
    const runtime::MemoryPtr output = engine_.borrow_output(call.output, output_bytes);
    const runtime::CompletionPtr computed =
        submit_or_tail(op_, {input.get(), 0, pitch_of(shape_.layout, shape_.input_streams, input_size)}, call.frames,
                       {output.get(), 0, call.output_pitch}, {});
    if (output) {
        engine_.wait(engine_.read(*output, 0, call.output, output_bytes));
    }
    engine_.wait(computed);
    return true;
}

// Returns how many of `frames` are staged at a time.
std::size_t HostCalls::reserve(std::size_t frames) {
    const std::size_t input_frame = shape_.input_streams * shape_.input_bytes;
    const std::size_t output_frame = shape_.output_streams * shape_.output_bytes;
    const std::size_t limit = std::min<std::size_t>(staging_limit_bytes, engine_.facts().device.max_allocation_bytes);
    frames = std::min(frames, std::max<std::size_t>(1, limit / input_frame));
    while (frames > 1 && op_.most_outputs(frames) * output_frame > limit) {
        frames /= 2;
    }
    staged_input_.reserve(engine_, frames * input_frame);
    staged_output_.reserve(engine_, (frames > 0 ? op_.most_outputs(frames) : op_.tail_after(0)) * output_frame);
    return frames;
}

void HostCalls::run_staged(const HostCall& call) {
    const std::size_t piece = reserve(call.frames);
    const Rows in = rows_of(shape_.layout, shape_.input_streams, shape_.input_bytes);
    const Rows out = rows_of(shape_.layout, shape_.output_streams, shape_.output_bytes);
    const bool planar = shape_.layout == Layout::planar;
    std::size_t taken = 0;
    std::size_t written = 0;
    do {
        const std::size_t frames = std::min(piece, call.frames - taken);
        const std::size_t outputs = outputs_or_tail(op_, frames);
        for (std::size_t row = 0; frames > 0 && row < in.count; ++row) {
            engine_.write(*staged_input_.memory(), row * frames * in.frame_bytes,
                          call.input + (row * call.frames + taken) * in.frame_bytes, frames * in.frame_bytes);
        }
        const runtime::CompletionPtr computed =
            submit_or_tail(op_, {staged_input_.memory(), 0, planar ? frames : 1}, frames,
                           {staged_output_.memory(), 0, planar ? outputs : 1}, {});
        runtime::CompletionPtr read;
        for (std::size_t row = 0; outputs > 0 && row < out.count; ++row) {
            read = engine_.read(*staged_output_.memory(), row * outputs * out.frame_bytes,
                                call.output + (row * call.output_pitch + written) * out.frame_bytes,
                                outputs * out.frame_bytes);
        }
        engine_.wait(read);
        engine_.wait(computed);
        taken += frames;
        written += outputs;
    } while (taken < call.frames);
}

}  // namespace clsignal::stream
