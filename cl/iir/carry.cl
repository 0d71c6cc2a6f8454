// The kernels between and after the passes of a recursive filter, for both families. iir/spans.cl gives the layouts.
#include "common/complex.cl"
#include "common/shares.cl"

#define RADIX 4

// One level of a prefix scan over the spans. Before this level, each end accounts for the input of `distance` spans.
// Afterwards each end accounts for RADIX times as many spans. host/iir/carry_table.hpp describes `transitions`.
// A job is one of the `order` values in the state of one signal at the end of one span.
kernel void carry_states(global const scalar* ends, global scalar* next_ends, global const scalar* transitions,
                         long order, long signals, long spans, long level, long distance) {
    const long pitch = spans * signals;
    FOR_EACH_JOB (job, order * pitch) {
        const long row = job / pitch;
        long earlier = job - row * pitch - distance * signals;
        scalar sum = ends[job];
        for (int steps = 1; steps < RADIX && earlier >= 0; ++steps) {
            global const scalar* weights =
                transitions + ((level * (RADIX - 1) + steps - 1) * order + row) * (order + 1);
            for (long k = 0; k <= (row | 1); ++k) {
                sum += weights[1 + k] * ends[k * pitch + earlier];
            }
            sum += weights[0] * ends[row * pitch + earlier];
            earlier -= distance * signals;
        }
        next_ends[job] = sum;
    }
}

// A span does not see input that has decayed before its start, but a NaN never decays.
// After a signal's first fault, this kernel therefore sets the later spans and the stream's state to NaN.
// A job is one span of one signal, and has nothing to do unless there was a fault.
kernel void spread_faults(global scalar* output, long out_offset, long out_pitch, long frames, long span_frames,
                          global scalar* next_state, global const uint* first_faults, long order, long signals,
                          long width, long state_pitch) {
    FOR_EACH_JOB (job, CEIL_DIV(frames, max(span_frames, 1L)) * signals) {
        const long span = job / signals;
        const long signal = job - span * signals;
        if (span > first_faults[signal]) {
            const long plane = signal / width;
            const long end = min((span + 1) * span_frames, frames);
            global scalar* to = output + out_offset + plane * (out_pitch - width) + signal;
            for (long frame = span * span_frames; frame < end; ++frame) {
                to[frame * width] = (scalar)NAN;
            }
            for (long row = 0; end == frames && row < 2 * order; ++row) {
                next_state[row * state_pitch + signal] = (scalar)NAN;
            }
        }
    }
}
