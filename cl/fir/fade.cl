// A linear cross-fade from the output of a filter's old taps to the output of its new taps.
// Expects: STREAMS (the output channels), OUT_PARTS, OUT_STEP.
#include "common/samples.cl"
#include "common/shares.cl"

// `output` holds the new taps' output, and is faded in place. `old` holds the old taps' output, in the same layout.
// In output j, the new taps have the weight (done + j step) / length.
kernel void fade(global scalar* output, long out_offset, long out_pitch, global const scalar* old, long old_pitch,
                 long outputs, long done, long step, long length) {
    FOR_EACH_JOB (job, outputs * STREAMS) {
        const long stream = job % STREAMS, index = job / STREAMS;
        global scalar* to = output + (out_offset + stream * out_pitch + index * OUT_STEP) * OUT_PARTS;
        const scalar2 before = get_sample(old + (stream * old_pitch + index * OUT_STEP) * OUT_PARTS, OUT_PARTS);
        const scalar weight = (scalar)(done + index * step) / (scalar)length;
        put_sample(to, OUT_PARTS, before + weight * (get_sample(to, OUT_PARTS) - before));
    }
}
