// The pipeline steps that work on one sample at a time, fused into one kernel for both families.
//
// The order is conversion, frequency shift, window, the user's function, real part, detector, and gain.
// `window` holds WINDOW weights, and then repeats them for LANES more, so that a vector load may wrap around.
// Expects: CHANNELS, OUT_PARTS, MIXING (1 for a frequency shift), WINDOW (the window's length, or 0),
// USER_MAP (the parts in the user's result, or 0), REAL_PART (1 to drop the imaginary part), DETECT.
#include "common/detect.cl"
#include "common/shares.cl"
#include "pipeline/sample_runs.cl"
#include "stream/oscillator.cl"

#if !defined(CHANNELS) || !defined(MIXING) || !defined(WINDOW) || !defined(USER_MAP) || !defined(REAL_PART)
#error "elementwise.cl needs CHANNELS, MIXING, WINDOW, USER_MAP and REAL_PART"
#endif

#if PIECE > PHASORS
#error "a job's samples must fit the table of phasors"
#endif

#if WINDOW > 0
// The weights of LANES samples from sample `index` on. All the channels of a frame share a weight.
INLINE real weights_at(global const scalar* window, ulong index) {
    if (CHANNELS == 1) {
        return load_vector(window + index % WINDOW);
    }
    Run weights = as_run(zero());
    for (uint lane = 0; lane < LANES; ++lane) {
        weights.lane.re[lane] = window[(index + lane) / CHANNELS % WINDOW];
    }
    return weights.all.re;
}
#endif

// `position` is the index of the call's first sample, counted from the start of the stream.
// `window_start` is the same index, less a whole number of windows.
kernel void elementwise(global const in_part* input, long in_offset, global scalar* output, long out_offset,
                        long samples, long position, scalar zero_point, OSCILLATOR_ARGS, global const scalar* window,
                        global const scalar* user_data, long user_offset, long window_start, scalar gain) {
    (void)user_data, (void)user_offset, (void)position, (void)window, (void)window_start;
    FOR_EACH_JOB (job, CEIL_DIV(samples, PIECE)) {
        Oscillator nco = {0, 0, 0};
        if (MIXING) {
            nco = oscillator(tunings, phasors, elapsed, 0);
        }
        const cplx anchor = broadcast(phasor_at(&nco, job * PIECE));
        for (long i = job * PIECE; i < min((job + 1) * PIECE, samples); i += LANES) {
            const int count = (int)min((long)LANES, samples - i);
            Run run = as_run(read_samples(input + (in_offset + i) * IN_PARTS, count, zero_point));
            if (MIXING && CHANNELS == 1 && LANES > 1) {
                run.all = mul(run.all, mul(table_phasors(&nco, (size_t)(i - job * PIECE)), anchor));
            }
            for (int lane = 0; MIXING && (CHANNELS > 1 || LANES == 1) && lane < LANES; ++lane) {
                set_lane(&run, lane, mixed_sample(&nco, (i + lane) / CHANNELS, get_lane(&run, lane)));
            }
#if WINDOW > 0
            const real weights = weights_at(window, (ulong)(window_start + i));
            run.all = make_cplx(run.all.re * weights, run.all.im * weights);
#endif
#if USER_MAP
            for (int lane = 0; lane < LANES && lane < count; ++lane) {
                set_lane(&run, lane, map(get_lane(&run, lane), (ulong)(position + i + lane), user_data + user_offset));
            }
            run.all.im = USER_MAP == 2 ? run.all.im : (real)(0);
#endif
            run.all.im = REAL_PART ? (real)(0) : run.all.im;
            write_samples(output + (out_offset + i) * OUT_PARTS, count, scaled(gain, detected(run.all)));
        }
    }
}
