// Polyphase resampling on a CPU, as a product with a banded matrix.
//
// The sequence of filter phases repeats after PERIOD outputs, so LANES periods run side by side with the same taps.
// A block of BLOCK neighbouring outputs depends on `band` input frames, and loads each of those frames once.
// Many interleaved channels fill the lanes themselves, and a job is then one period of every channel.
// `taps` is [BLOCKS][band][BLOCK].
// Expects: UP, PERIOD, BLOCK, BLOCKS (the blocks after which `taps` repeats), ACROSS_CHANNELS (0 or 1).
#include "multirate/lanes_channels.cl"
#include "multirate/taps.cl"
#include "stream/lanes_stretches.cl"

#if !defined(UP) || !defined(PERIOD) || !defined(BLOCK) || !defined(BLOCKS) || !defined(ACROSS_CHANNELS)
#error "lanes_bands.cl needs UP, PERIOD, BLOCK, BLOCKS and ACROSS_CHANNELS"
#endif

#define PERIOD_FRAMES (PERIOD / UP * DECIMATION)

INLINE size_t row_of(size_t scalar_index) { return scalar_index; }

INLINE void multiply_block(global real* results, global const real* rows, global const scalar* taps, size_t band) {
    cplx sums[BLOCK];
    unrolled_for (int i = 0; i < BLOCK; ++i) {
        sums[i] = zero();
    }
    for (size_t frame = 0; frame < band; ++frame) {
        const cplx samples = make_cplx(rows[frame * IN_PARTS], rows[frame * IN_PARTS + IN_PARTS - 1]);
        unrolled_for (int i = 0; i < BLOCK; ++i) {
            global const scalar* tap = taps + (frame * BLOCK + i) * TAP_PARTS;
            if (IN_PARTS == 1) {
                sums[i] = make_cplx(tap[0] * samples.re + sums[i].re, tap[TAP_PARTS - 1] * samples.re + sums[i].im);
            } else {
                sums[i] = add_scaled(sums[i], tap[0], samples);
            }
            if (IN_PARTS == 2 && TAP_PARTS == 2) {
                sums[i] = add_scaled(sums[i], -tap[1], times_minus_i(samples));
            }
        }
    }
    unrolled_for (int i = 0; i < BLOCK; ++i) {
        results[i * OUT_PARTS] = sums[i].re;
        if (OUT_PARTS == 2) {
            results[i * OUT_PARTS + 1] = sums[i].im;
        }
    }
}

// Computes one period in each lane. Meanwhile, prefetches LANES frames' worth of `input` and `output` for each output.
INLINE void multiply_period(global real* results, global const real* rows, global const scalar* taps, uint band,
                            uint first_phase, global const in_part* input, global const scalar* output) {
    const bool is_dense = ACROSS_CHANNELS || IN_STEP == 1;
    ReadAhead ahead = {
        (global const char*)input, (global const char*)output,
        is_dense && DECIMATION / UP <= 16 ? CEIL_DIV(LANES * IN_PARTS * sizeof(in_part) * DECIMATION, UP) : 0,
        is_dense ? LANES * OUT_PARTS * sizeof(scalar) : 0};
    for (size_t block = 0; block < PERIOD / BLOCK; ++block) {
        read_ahead(&ahead, BLOCK);
        multiply_block(results + block * BLOCK * OUT_PARTS,
                       rows + (first_phase + block * BLOCK * DECIMATION) / UP * IN_PARTS,
                       taps + block % BLOCKS * band * BLOCK * TAP_PARTS, band);
    }
}

// `into_period` is the index of the call's first output within its period, and `first_phase` is the phase of a period's
// first output. An output needs `reach` frames before its newest frame, and a period stages `stretch` frames.
kernel void bands(STREAM_ARGS, long into_period, global const scalar* restrict taps, uint band, uint first_phase,
                  uint reach, uint stretch, global real* scratch, long scratch_vectors) {
    align_stack();

    const Stream stream = STREAM_FROM_ARGS;
    global real* rows = scratch + get_global_id(0) * scratch_vectors;
    global real* results = rows + stretch * IN_PARTS;
    const long origin = (first - into_period * DECIMATION - first_phase) / UP - reach;
#if ACROSS_CHANNELS
    const long periods = outputs == 0 ? 0 : CEIL_DIV(into_period + outputs, PERIOD);
    FOR_EACH_JOB (period, periods) {
        const long position = origin + period * PERIOD_FRAMES, index = period * PERIOD - into_period;
        for (uint group = 0; group < CHANNEL_GROUPS; ++group) {
            load_channels(rows, &stream, first_channel_of(group), position, stretch);
            // Each group prefetches its share of the next period.
            multiply_period(results, rows, taps, band, first_phase,
                            input_at(&stream, 0, position + stretch + group * PERIOD_FRAMES / CHANNEL_GROUPS),
                            output_at(&stream, 0, 0, index + PERIOD + group * PERIOD / CHANNEL_GROUPS));
            store_channels(&stream, first_channel_of(group), index, results, PERIOD);
        }
    }
#else
    global scalar* line = (global scalar*)(results + PERIOD * OUT_PARTS);
    const long tiles = outputs == 0 ? 0 : CEIL_DIV(into_period + outputs, LANES * PERIOD);
    FOR_EACH_JOB (job, tiles * CHANNELS) {
        const uint channel = channel_of(job, tiles);
        const long period = tile_of(job, tiles) * LANES;
        const long position = origin + period * PERIOD_FRAMES, index = period * PERIOD - into_period;
        load_transposed(rows, line, &stream, channel, position, PERIOD_FRAMES, stretch);
        multiply_period(results, rows, taps, band, first_phase,
                        input_at(&stream, channel, position + LANES * PERIOD_FRAMES),
                        output_at(&stream, channel, 0, index));
        store_transposed(&stream, channel, 0, index, results, line, PERIOD);
    }
#endif
    save_history(&stream);
}
