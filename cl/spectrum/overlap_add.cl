// The weighted overlap-add of Istft, in both families.
//
// The output is divided into blocks of HOP samples, and block b starts where frame b starts.
// Each sample gathers from the OVERLAP frames that cover it, and is divided by the sum of their squared weights.
// The OVERLAP - 1 blocks after the last frame are unfinished. Their sums are carried to the next launch.
// The window and each segment are padded with zeros to PITCH samples, which is at least OVERLAP HOP + LANES.
// Expects: HOP, OVERLAP, CHANNELS, PITCH, OUT_STEP (samples from one time to the next),
// JOB_CHANNELS: the channels of one job, which are 1, or LANES interleaved channels that the job transposes, and
// STRIP: the jobs that take consecutive times, before the next job takes the next channels.
#include "common/runs.cl"
#include "common/samples.cl"
#include "common/shares.cl"

#if !defined(HOP) || !defined(OVERLAP) || !defined(CHANNELS) || !defined(PITCH) || !defined(OUT_STEP) || \
    !defined(JOB_CHANNELS) || !defined(STRIP)
#error "overlap_add.cl needs HOP, OVERLAP, CHANNELS, PITCH, OUT_STEP, JOB_CHANNELS and STRIP"
#endif

#define STRIPS CEIL_DIV(HOP, LANES* STRIP)
#define CHANNEL_SETS (CHANNELS / JOB_CHANNELS)

// A smaller weight would only amplify rounding errors. The window's peak is 1.
#if DOUBLE_PRECISION
#define LEAST_WEIGHT (DBL_EPSILON * DBL_EPSILON)
#else
#define LEAST_WEIGHT (FLT_EPSILON * FLT_EPSILON)
#endif

INLINE cplx load_samples(global const scalar* from) {
    return IN_PARTS == 2 ? load_run(from) : make_cplx(load_vector(from), splat(0));
}

// Stores the first `count` lanes, `step` samples apart.
INLINE void store_samples(global scalar* to, long step, long count, cplx values) {
    if (step == 1 && count == LANES) {
        store_run(to, IN_PARTS, values);
        return;
    }
    const Run run = as_run(values);
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        put_sample(to + lane * step * IN_PARTS, IN_PARTS, get_lane(&run, lane));
    }
}

// Stores the first `count` times of a job's channels.
INLINE void store_outputs(global scalar* to, long count, cplx* channels) {
#if JOB_CHANNELS == 1
    store_samples(to, OUT_STEP, count, channels[0]);
#else
    transpose_points(channels);
    unrolled_for (int time = 0; time < LANES; ++time) {
        if (time < count) {
            store_run(to + time * OUT_STEP * IN_PARTS, IN_PARTS, channels[time]);
        }
    }
#endif
}

// The segment of a frame and a channel is the row frame * frame_rows + channel * channel_rows.
// `earlier` is the number of the stream's frames before this launch. A flush has no frames, and outputs the carry.
kernel void overlap_add(global const scalar* restrict segments, long frame_rows, long channel_rows, long frames,
                        long earlier, long blocks, global const scalar* restrict window,
                        global const scalar* restrict carry, global scalar* restrict next_carry,
                        global scalar* restrict output, long out_offset, long out_pitch, long outputs) {
    FOR_EACH_JOB (job, blocks * STRIPS * CHANNEL_SETS * STRIP) {
        const long channel = job / STRIP % CHANNEL_SETS * JOB_CHANNELS;
        const long strip = job / STRIP / CHANNEL_SETS, block = strip / STRIPS;
        const long phase = (strip % STRIPS * STRIP + job % STRIP) * LANES, time = block * HOP + phase;
        if (phase >= HOP) {
            continue;
        }
        const bool was_begun = earlier > 0 && block < OVERLAP - 1;
        cplx sums[JOB_CHANNELS];
        unrolled_for (int c = 0; c < JOB_CHANNELS; ++c) {
            sums[c] = was_begun ? load_samples(carry + ((channel + c) * PITCH + time) * IN_PARTS) : zero();
        }
        real total_weight = 0;
        // The frames of earlier launches are in the carry. Only an output sample needs their weights.
        const long oldest = time < outputs ? -earlier : 0;
        for (long frame = max(block - (OVERLAP - 1), oldest); frame <= min(block, frames - 1); ++frame) {
            const long n = time - frame * HOP;
            const real weight = load_vector(window + n);
            total_weight += weight * weight;
            if (frame >= 0) {
                unrolled_for (int c = 0; c < JOB_CHANNELS; ++c) {
                    const long row = frame * frame_rows + (channel + c) * channel_rows;
                    const cplx samples = load_samples(segments + (row * PITCH + n) * IN_PARTS);
                    sums[c] = make_cplx(sums[c].re + weight * samples.re, sums[c].im + weight * samples.im);
                }
            }
        }
        const long count = min((long)LANES, HOP - phase);
        if (time < outputs) {
            const real gain = total_weight > LEAST_WEIGHT ? 1 / total_weight : splat(0);
            unrolled_for (int c = 0; c < JOB_CHANNELS; ++c) {
                sums[c] = make_cplx(sums[c].re * gain, sums[c].im * gain);
            }
            store_outputs(output + (out_offset + channel * out_pitch + time * OUT_STEP) * IN_PARTS,
                          min(count, outputs - time), sums);
        } else if (frames > 0) {
            unrolled_for (int c = 0; c < JOB_CHANNELS; ++c) {
                store_samples(next_carry + ((channel + c) * PITCH + time - outputs) * IN_PARTS, 1, count, sums[c]);
            }
        }
    }
}
