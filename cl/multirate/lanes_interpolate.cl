// Interpolation at real positions on a CPU; see multirate/interpolator.cl.
//
// The lanes run along the weights, and LANES outputs share one horizontal reduction.
// Many interleaved channels fill the lanes themselves, and share each output's weights.
// `taps` is [phase][vector][DEGREE + 1]. The weights start at the oldest frame, with zeros in front.
// Expects: ACROSS_CHANNELS (0 or 1).
#include "multirate/interpolator.cl"
#include "multirate/lanes_channels.cl"
#include "multirate/lanes_outputs.cl"

#ifndef ACROSS_CHANNELS
#error "lanes_interpolate.cl needs ACROSS_CHANNELS"
#endif

#define VECTORS CEIL_DIV(TAPS, LANES)
#define WINDOW (VECTORS * LANES)

INLINE real weights_at(global const real* taps, Position position, int vector) {
    global const real* coefficients = taps + ((size_t)phase_of(position) * VECTORS + vector) * (DEGREE + 1);
    const scalar offset = offset_in_phase(position);
    real weights = coefficients[DEGREE];
    unrolled_for (int power = DEGREE - 1; power >= 0; --power) {
        weights = weights * offset + coefficients[power];
    }
    return weights;
}

#if ACROSS_CHANNELS
// Computes `count` outputs of every channel from output `start` on, which lies at `origin`.
INLINE void interpolate_tile(const Stream* stream, long start, long count, Position origin, Position step,
                             global const real* taps, global real* scratch) {
    global real* weights = scratch;
    global real* results = weights + count * VECTORS;
    global real* rows = results + count * IN_PARTS;
    Position position = origin;
    for (long i = 0; i < count; ++i, position = position_after(position, step)) {
        unrolled_for (int v = 0; v < VECTORS; ++v) {
            weights[i * VECTORS + v] = weights_at(taps, position, v);
        }
    }
    const long span = position_of(count - 1, origin, step).frame - origin.frame + TAPS;
    for (uint group = 0; group < CHANNEL_GROUPS; ++group) {
        load_channels(rows, stream, first_channel_of(group), origin.frame - (TAPS - 1), span);
        // Each group prefetches its share of the next tile, which has about two frames for each output.
        const long share = group * count / CHANNEL_GROUPS;
        ReadAhead ahead = {(global const char*)input_at(stream, 0, origin.frame + span - TAPS + 2 * share),
                           (global const char*)output_at(stream, 0, 0, start + count + share),
                           2 * IN_PARTS * sizeof(real), IN_PARTS * sizeof(real)};
        position = origin;
        for (long i = 0; i < count; ++i, position = position_after(position, step)) {
            global const scalar* own = (global const scalar*)(weights + i * VECTORS) + (WINDOW - TAPS);
            global const real* window = rows + (position.frame - origin.frame) * IN_PARTS;
            read_ahead(&ahead, 1);
            unrolled_for (int part = 0; part < IN_PARTS; ++part) {
                real sums[2] = {splat(0), splat(0)};
                unrolled_for (int k = 0; k < TAPS; ++k) {
                    sums[k % 2] = own[k] * window[k * IN_PARTS + part] + sums[k % 2];
                }
                results[i * IN_PARTS + part] = sums[0] + sums[1];
            }
        }
        store_channels(stream, first_channel_of(group), start, results, count);
    }
}
#else
// Returns LANES outputs from `*position` on, and advances `*position`. The window of frame 0 starts at `windows`.
INLINE cplx interpolate_strip(global const scalar* windows, Position* position, Position step,
                              global const real* taps) {
    real re[LANES], im[LANES];
    unrolled_for (int s = 0; s < LANES; ++s) {
        cplx sum = make_cplx(splat(-LITERAL(0.0)), splat(-LITERAL(0.0)));
        unrolled_for (int v = 0; v < VECTORS; ++v) {
            const real weights = weights_at(taps, *position, v);
            const cplx samples = codes_run(windows + (position->frame + v * LANES) * IN_PARTS, 0);
            sum = make_cplx(weights * samples.re + sum.re, weights * samples.im + sum.im);
        }
        re[s] = sum.re;
        im[s] = sum.im;
        *position = position_after(*position, step);
    }
    return make_cplx(sums_across(re), IN_PARTS == 2 ? sums_across(im) : splat(0));
}

// Computes `count` outputs of one channel from output `start` on, which lies at `origin`.
INLINE void interpolate_tile(const Stream* stream, uint channel, long start, long count, Position origin, Position step,
                             global const real* taps, global scalar* staged) {
    const long oldest = origin.frame - (WINDOW - 1);
    Position position = {0, origin.fraction};
    const long span = position_of(CEIL_DIV(count, LANES) * LANES - 1, position, step).frame + WINDOW;
    global const scalar* windows = input_at(stream, channel, oldest);
    if (!is_contiguous_input(stream, oldest, span)) {
        stage_samples(staged, stream, channel, oldest, span);
        windows = staged;
    }
    for (long done = 0; done < count; done += LANES) {
        if (IN_STEP == 1) {
            // A strip has about two frames for each output.
            prefetch_run(input_at(stream, channel, oldest + span + position.frame), 2 * IN_PARTS * sizeof(real));
            prefetch_run(output_at(stream, channel, 0, start + count + done), IN_PARTS * sizeof(real));
        }
        store_outputs(stream, channel, 0, start + done, interpolate_strip(windows, &position, step, taps));
    }
}
#endif

// A job is `tile` outputs, a multiple of LANES.
kernel void interpolate(STREAM_ARGS, POSITION_ARGS, global const real* restrict taps, long tile, global real* scratch,
                        long scratch_vectors) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    const Position origin = FIRST_FROM_ARGS, step = STEP_FROM_ARGS;
    global real* own_scratch = scratch + get_global_id(0) * scratch_vectors;
    const long tiles = CEIL_DIV(outputs, tile);
#if ACROSS_CHANNELS
    FOR_EACH_JOB (job, tiles) {
        const long start = job * tile;
        interpolate_tile(&stream, start, min(tile, outputs - start), position_of(start, origin, step), step, taps,
                         own_scratch);
    }
#else
    FOR_EACH_JOB (job, tiles * CHANNELS) {
        const long start = tile_of(job, tiles) * tile;
        interpolate_tile(&stream, channel_of(job, tiles), start, min(tile, outputs - start),
                         position_of(start, origin, step), step, taps, (global scalar*)own_scratch);
    }
#endif
    save_history(&stream);
}
