// Delays one branch of a pipeline, and writes the branch to its own channels of the merged frames.
//
// Positions count samples from the first sample of `input`. `history` holds the `held` samples before that one.
// Every other sample is zero.
// Expects: OUT_PARTS, CHANNELS (of the branch), MERGED_CHANNELS.
#include "common/samples.cl"
#include "common/shares.cl"

#if !defined(OUT_PARTS) || !defined(CHANNELS) || !defined(MERGED_CHANNELS)
#error "merge.cl needs OUT_PARTS, CHANNELS and MERGED_CHANNELS"
#endif

INLINE scalar2 delayed_sample(global const scalar* input, long samples, global const scalar* history, long held,
                              long position) {
    if (position >= 0 && position < samples) {
        return get_sample(input + position * IN_PARTS, IN_PARTS);
    }
    return position < 0 && position >= -held ? get_sample(history + (held + position) * IN_PARTS, IN_PARTS)
                                             : (scalar2)(0);
}

// Writes `outputs` samples from position `first` on, and keeps the latest `next_held` samples.
kernel void merge(global const scalar* input, long in_offset, long samples, global const scalar* history, long held,
                  global scalar* next_history, long next_held, long first, long outputs, global scalar* output,
                  long out_offset) {
    global const scalar* fresh = input + in_offset * IN_PARTS;
    FOR_EACH_JOB (i, outputs) {
        const long place = out_offset + (long)((ulong)i / CHANNELS * MERGED_CHANNELS + (ulong)i % CHANNELS);
        put_sample(output + place * OUT_PARTS, OUT_PARTS, delayed_sample(fresh, samples, history, held, first + i));
    }
    FOR_EACH_JOB (i, next_held) {
        put_sample(next_history + i * IN_PARTS, IN_PARTS,
                   delayed_sample(fresh, samples, history, held, samples - next_held + i));
    }
}
