// Polyphase resampling on a CPU by overlap-save, for a few long phases. See multirate/lanes_periods.cl.
//
// Each lane holds its own FFT. One forward FFT serves all the phases, and each phase has an inverse FFT.
// A period is one segment of HOP new frames, or two segments, as the real and imaginary parts, if the output is real.
// `responses` is [phase][bin], with the bins in the order in which the forward passes leave them.
// Expects: the defines of fft/lanes_convolution.cl, with ROWS above HOP + `reach`.
#define FFT_IN_EACH_LANE 1
#include "fft/lanes_convolution.cl"
#include "multirate/lanes_periods.cl"

#define SEGMENTS (OUT_PARTS == 1 ? 2 : 1)
#define HOP (PERIOD_FRAMES / SEGMENTS)

struct Filter {
    global const scalar2* responses;
    Twiddles twiddles;
    uint first_output;  // the place of a segment's first output, at the upsampled rate
};

struct hooks {
    PeriodRows rows;
    global const scalar2* response;
    uint from_first_output;  // the place of this phase's row 0, after the first output. The value wraps below zero.
};

INLINE cplx load_hook(const struct hooks* hooks, size_t row) {
    global const real* frame = hooks->rows.input + row * IN_PARTS;
    return make_cplx(frame[0], IN_PARTS == 2 ? frame[1] : SEGMENTS == 2 ? frame[HOP] : splat(0));
}

INLINE cplx spectrum_hook(const struct hooks* hooks, size_t row, cplx bins) {
    global const scalar* bin = (global const scalar*)(hooks->response + row);
    return mul(bins, broadcast_parts(bin[0], bin[1]));
}

// Keeps the results that are free of wrap-around and that survive the decimation.
INLINE void store_hook(const struct hooks* hooks, size_t row, cplx samples) {
    const uint place = hooks->from_first_output + (uint)row * UP;
    if (place < HOP * UP && place % DECIMATION == 0) {
        global real* result = hooks->rows.results + place / DECIMATION * OUT_PARTS;
        result[0] = samples.re;
        result[SEGMENTS == 2 ? PERIOD / 2 : 1] = samples.im;
    }
}

INLINE void filter_period(const struct Filter* filter, PeriodRows rows, ReadAhead ahead) {
    global cplx* spectrum = (global cplx*)rows.spare;
    global cplx* work = spectrum + WORK_ROWS;
    const size_t steps = FORWARD_STEPS + UP * INVERSE_STEPS;
    ahead.input_rate = rate_over(steps, PERIOD * INPUT_AHEAD);
    ahead.output_rate = rate_over(steps, PERIOD * OUTPUT_AHEAD);

    struct hooks hooks = {rows, 0, 0};
    first_pass(&hooks, spectrum, filter->twiddles, false, &ahead);
    middle_passes(&hooks, spectrum, spectrum, filter->twiddles, true, false, &ahead);
    for (uint phase = 0; phase < UP; ++phase) {
        hooks.response = filter->responses + phase * ROWS;
        hooks.from_first_output = phase - filter->first_output;
        middle_passes(&hooks, spectrum, work, filter->twiddles, false, true, &ahead);
        last_pass(&hooks, work, filter->twiddles, false);
    }
}

kernel void segments(STREAM_ARGS, PERIOD_ARGS, global const scalar2* responses, global const scalar2* pass_twiddles) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    const Periods periods = PERIODS_FROM_ARGS;
    const struct Filter filter = {responses, {pass_twiddles, 0}, reach * UP + first_phase};
    resample_periods(&stream, periods, &filter);
}
