// The pipeline steps that need more than one sample: the frame before, or the samples of several inputs.
//
// An input frame holds the channels of each input in turn. An input with fewer channels than the output is repeated.
// `history` holds the last frame of the call before, unless `held` is 0.
// Expects: FUNCTION (one of the four below), CHANNELS (of the output), INPUTS, INPUT_CHANNELS (a number for each
// input), FRAME_SIZE (the sum of those numbers).
#include "common/shares.cl"
#include "pipeline/phase_advance.cl"
#include "pipeline/sample_runs.cl"

#if !defined(FUNCTION) || !defined(CHANNELS) || !defined(INPUTS) || !defined(INPUT_CHANNELS) || !defined(FRAME_SIZE)
#error "frame_map.cl needs FUNCTION, CHANNELS, INPUTS, INPUT_CHANNELS and FRAME_SIZE"
#endif

#define FM_DEMODULATE 0
#define GAIN_CONTROL 1
#define MAP_WITH_PREVIOUS 2
#define MAP_OF_INPUTS 3

typedef struct {
    global const scalar *input, *history;
    long held;
} Frames;

// The sample of one input that belongs to output sample `index`, `lag` frames earlier.
INLINE scalar2 sample_at(const Frames* frames, uint input, long index, int lag) {
    const uint channels[INPUTS] = {INPUT_CHANNELS};
    uint column = (uint)((ulong)index % CHANNELS) % channels[input];
    for (uint earlier = 0; earlier < input; ++earlier) {
        column += channels[earlier];
    }
    const long frame = (long)((ulong)index / CHANNELS) - lag;
    if (frame < 0) {
        return frames->held > 0 ? get_sample(frames->history + column * IN_PARTS, IN_PARTS) : (scalar2)(0);
    }
    return get_sample(frames->input + (frame * FRAME_SIZE + column) * IN_PARTS, IN_PARTS);
}

// The same for `count` output samples from `index` on.
INLINE cplx run_at(const Frames* frames, uint input, long index, int count, int lag) {
    if (FRAME_SIZE == CHANNELS && INPUTS == 1 && index >= lag * CHANNELS) {
        return read_samples(frames->input + (index - lag * CHANNELS) * IN_PARTS, count, 0);
    }
    Run run = as_run(zero());
    for (int lane = 0; lane < LANES && lane < count; ++lane) {
        set_lane(&run, lane, sample_at(frames, input, index + lane, lag));
    }
    return run.all;
}

#if FUNCTION == GAIN_CONTROL
// The gain of automatic gain control. `mean_power` is an exponential average that started from zero.
// Until the average has settled, it is divided by the sum of its weights so far.
INLINE real gain_for(real mean_power, long index, long elapsed, long settling, scalar log_decay, scalar level,
                     scalar max_gain) {
    Run weights = as_run(broadcast_parts(1, 0));
    for (int lane = 0; elapsed + index / CHANNELS < settling && lane < LANES; ++lane) {
        weights.lane.re[lane] = -expm1(log_decay * (scalar)(elapsed + (index + lane) / CHANNELS + 1));
    }
    const real gain = level * sqrt(weights.all.re / fabs(mean_power));
    return gain > max_gain ? splat(max_gain) : gain;
}
#endif

#if FUNCTION >= MAP_WITH_PREVIOUS
INLINE scalar2 users_function(const Frames* frames, long index, ulong position, global const scalar* data) {
    scalar2 values[INPUTS], previous[INPUTS];
    unrolled_for (uint input = 0; input < INPUTS; ++input) {
        values[input] = sample_at(frames, input, index, 0);
        previous[input] = sample_at(frames, input, index, 1);
    }
    const ulong frame = position + (ulong)index / CHANNELS;
    const uint channel = (uint)((ulong)index % CHANNELS);
#if FUNCTION == MAP_WITH_PREVIOUS
    return map(values[0], previous[0], frame, channel, data);
#else
    return map(values, previous, frame, channel, data);
#endif
}
#endif

// `position` is the first frame's index in the recording, and `elapsed` counts the frames since the stream started.
// `scale` is the discriminator's output for one radian, or the level that gain control aims at.
kernel void frame_map(global const scalar* input, long in_offset, long frame_count, global const scalar* history,
                      long held, global scalar* next_history, global scalar* output, long out_offset, long position,
                      long elapsed, scalar scale, long settling, scalar log_decay, scalar max_gain,
                      global const scalar* user_data, long user_offset) {
    (void)position, (void)elapsed, (void)scale, (void)settling, (void)log_decay, (void)max_gain;
    (void)user_data, (void)user_offset;
    const Frames frames = {input + in_offset * IN_PARTS, history, held};
    const long samples = frame_count * CHANNELS;
    FOR_EACH_JOB (job, CEIL_DIV(samples, PIECE)) {
        for (long i = job * PIECE; i < min((job + 1) * PIECE, samples); i += LANES) {
            const int count = (int)min((long)LANES, samples - i);
            Run run = as_run(zero());
#if FUNCTION == FM_DEMODULATE
            run.all.re = scale * phase_advance(run_at(&frames, 0, i, count, 0), run_at(&frames, 0, i, count, 1));
#elif FUNCTION == GAIN_CONTROL
            const cplx signal = run_at(&frames, 0, i, count, 0);
            const real mean_power = run_at(&frames, 1, i, count, 0).re;
            const real gain = gain_for(mean_power, i, elapsed, settling, log_decay, scale, max_gain);
            run.all = make_cplx(gain * signal.re, gain * signal.im);
#else
            for (int lane = 0; lane < LANES && lane < count; ++lane) {
                set_lane(&run, lane, users_function(&frames, i + lane, (ulong)position, user_data + user_offset));
            }
#endif
            write_samples(output + (out_offset + i) * OUT_PARTS, count, run.all);
        }
    }
    FOR_EACH_JOB (part, frame_count > 0 ? FRAME_SIZE * IN_PARTS : 0) {
        next_history[part] = frames.input[(frame_count - 1) * FRAME_SIZE * IN_PARTS + part];
    }
}
