// The pipeline steps that work on one sample at a time, fused into one kernel for both families.
//
// The order is conversion, frequency shift, window, the user's function, and detector.
// `window` holds WINDOW weights, and then repeats them for LANES more, so that a vector load may wrap around.
// Expects: CHANNELS, OUT_PARTS, MIXING (1 for a frequency shift), WINDOW (the window's length, or 0),
// USER_MAP (the parts in the user's result, or 0), DETECT.
#include "common/detect.cl"
#include "common/runs.cl"
#include "common/samples.cl"
#include "common/shares.cl"
#include "stream/oscillator.cl"

#if !defined(CHANNELS) || !defined(OUT_PARTS) || !defined(MIXING) || !defined(WINDOW) || !defined(USER_MAP)
#error "elementwise.cl needs CHANNELS, OUT_PARTS, MIXING, WINDOW and USER_MAP"
#endif

// The samples in one job. PIECE must not exceed PHASORS.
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

// `position` is the index of the call's first sample, counted from the start of the stream.
kernel void elementwise(global const in_part* input, long in_offset, global scalar* output, long out_offset,
                        long samples, long position, scalar zero_point, OSCILLATOR_ARGS, global const scalar* window,
                        global const scalar* user_data, long user_offset) {
    (void)user_data, (void)user_offset;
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
