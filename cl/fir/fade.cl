// A linear cross-fade from the old taps' output to the new ones', in place in the latter.
// Expects: STREAMS, OUT_PARTS, OUT_STEP.
#include "common/samples.cl"
#include "common/shares.cl"

// Output j gives the new taps the weight (done + j step) / length. `old` is laid out as `output` is.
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
