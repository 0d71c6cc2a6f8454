// The steps of a pipeline that look at one sample at a time, in both families and in this order: conversion, a shift
// in frequency, a window, the user's function, and a detector.
// Expects: CHANNELS, OUT_PARTS, MIXING, WINDOW (its length, or 0), USER_MAP (the parts that it gives, or 0), DETECT.
// `window` goes round once more for a vector's length.
#include "common/detect.cl"
#include "common/runs.cl"
#include "common/samples.cl"
#include "common/shares.cl"
#include "stream/oscillator.cl"

#if !defined(CHANNELS) || !defined(OUT_PARTS) || !defined(MIXING) || !defined(WINDOW) || !defined(USER_MAP)
#error "elementwise.cl needs CHANNELS, OUT_PARTS, MIXING, WINDOW and USER_MAP"
#endif

// The samples in a job, no more than PHASORS.
#define PIECE (LANES == 1 ? 1 : 512)

INLINE cplx read_samples(global const in_part* from, int count, scalar zero_point) {
#if LANES > 1
    if (count == LANES) {
        return convert_run(from, zero_point);
    }
#endif
    Run run = as_run(zero());
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        set_lane(&run, lane, convert_sample(from + lane * IN_PARTS, zero_point));
    }
    return run.all;
}

INLINE void write_samples(global scalar* to, int count, cplx values) {
    if (LANES > 1 && count == LANES) {
        store_run(to, OUT_PARTS, values);
        return;
    }
    const Run run = as_run(values);
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        put_sample(to + lane * OUT_PARTS, OUT_PARTS, get_lane(&run, lane));
    }
}

// `position` is the number in the stream of the call's first sample.
kernel void elementwise(global const in_part* input, long in_offset, global scalar* output, long out_offset,
                        long samples, long position, scalar zero_point, OSCILLATOR_ARGS, global const scalar* window,
                        global const scalar* user_data, long user_offset) {
    (void)user_data, (void)user_offset;
    FOR_EACH_JOB (job, CEIL_DIV(samples, PIECE)) {
        Oscillator tuning = {0, 0, 0};
        if (MIXING) {
            tuning = oscillator(tunings, phasors, elapsed, 0);
        }
        const cplx anchor = broadcast(phasor_at(&tuning, job * PIECE));
        for (long i = job * PIECE; i < min((job + 1) * PIECE, samples); i += LANES) {
            const int count = (int)min((long)LANES, samples - i);
            Run run = as_run(read_samples(input + (in_offset + i) * IN_PARTS, count, zero_point));
            if (MIXING && CHANNELS == 1 && LANES > 1) {
                run.all = mul(run.all, mul(table_phasors(&tuning, (size_t)(i - job * PIECE)), anchor));
            }
            for (int lane = 0; MIXING && (CHANNELS > 1 || LANES == 1) && lane < LANES; ++lane) {
                set_lane(&run, lane, mixed_sample(&tuning, (i + lane) / CHANNELS, get_lane(&run, lane)));
            }
#if WINDOW > 0
            const real weights = load_vector(window + (ulong)(position + i) % WINDOW);
            run.all = make_cplx(run.all.re * weights, run.all.im * weights);
#else
            (void)window, (void)position;
#endif
#if USER_MAP
            for (int lane = 0; lane < LANES && lane < count; ++lane) {
                set_lane(&run, lane, map(get_lane(&run, lane), (ulong)(position + i + lane), user_data + user_offset));
            }
            run.all.im = USER_MAP == 2 ? run.all.im : (real)(0);
#endif
            write_samples(output + (out_offset + i) * OUT_PARTS, count, detected(run.all));
        }
    }
}
