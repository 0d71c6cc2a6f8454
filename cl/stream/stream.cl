// The input, the history and the output of one call of a streaming filter, for every FIR and multirate kernel.
//
// Position 0 is the call's first input frame, and negative positions are in the history.
// Positions before the history or after the input read as zero.
// Output j of each output channel is computed at position first + j DECIMATION.
// Expects: CHANNELS, FILTERS, DECIMATION, OUT_PARTS, IN_STEP and OUT_STEP (samples from one frame to the next).
#include "common/samples.cl"

#if !defined(CHANNELS) || !defined(FILTERS) || !defined(DECIMATION) || !defined(OUT_PARTS) || !defined(IN_STEP) || \
    !defined(OUT_STEP)
#error "stream.cl needs CHANNELS, FILTERS, DECIMATION, OUT_PARTS, IN_STEP and OUT_STEP"
#endif

// Offsets and pitches count samples. A pitch is the distance from one channel to the next.
#define STREAM_ARGS                                                                                                \
    global const in_part *restrict input, long in_offset, long in_pitch, long frames, long consumed,               \
        scalar zero_point, global const scalar *restrict history, long held, global scalar *restrict next_history, \
        long next_held, global scalar *restrict output, long out_offset, long out_pitch, long first, long outputs

#define STREAM_FROM_ARGS                                                                                             \
    {                                                                                                                \
        input + in_offset *IN_PARTS, in_pitch, frames, consumed, zero_point, history, held, next_history, next_held, \
            output + out_offset *OUT_PARTS, out_pitch, first, outputs                                                \
    }

typedef struct {
    global const in_part* input;
    long in_pitch, frames;
    long consumed;  // the frames by which the stream advances: `frames`, or the zeros that a flush feeds in
    scalar zero_point;
    global const scalar* history;  // a row of `held` converted samples for each channel, oldest first
    long held;
    global scalar* next_history;
    long next_held;
    global scalar* output;
    long out_pitch, first, outputs;
} Stream;

INLINE global const in_part* input_at(const Stream* stream, uint channel, long position) {
    return stream->input + (channel * stream->in_pitch + position * IN_STEP) * IN_PARTS;
}

INLINE global scalar* output_at(const Stream* stream, uint channel, uint filter, long index) {
    return stream->output + ((channel * FILTERS + filter) * stream->out_pitch + index * OUT_STEP) * OUT_PARTS;
}

// A `group` kernel starts this many loads before it uses the first, so that their latencies overlap.
#define LOADS_IN_FLIGHT 4

// Returns the sample at a negative `position` in one row of the history. Each sample has `parts` parts.
INLINE scalar2 history_sample(const Stream* stream, uint row, long position, int parts) {
    // With the same form as input_at(), LLVM merges the two addresses, and a GPU then spills the whole Stream.
    global const scalar* row_end = stream->history + (row + 1) * stream->held * parts;
    return get_sample(row_end + position * parts, parts);
}

INLINE scalar2 sample_at(const Stream* stream, uint channel, long position) {
    if (position >= stream->frames || position < -stream->held) {
        return (scalar2)(0);
    }
    if (position >= 0) {
        return convert_sample(input_at(stream, channel, position), stream->zero_point);
    }
    return history_sample(stream, channel, position, IN_PARTS);
}

// Returns the number of positions from the first output to the last output, inclusive.
INLINE long output_span(const Stream* stream) {
    return stream->outputs == 0 ? 0 : (stream->outputs - 1) * DECIMATION + 1;
}
