// Polyphase resampling on a CPU, as a product with a banded matrix.
//
// The sequence of filter phases repeats after PERIOD outputs, so LANES periods run side by side with the same taps.
// A block of BLOCK neighbouring outputs depends on `band` input frames, and loads each of those frames once.
// `taps` is [BLOCKS][band][BLOCK].
// Expects: UP, PERIOD, BLOCK, BLOCKS (the blocks after which `taps` repeats).
#include "stream/lanes_stretches.cl"

#if !defined(UP) || !defined(PERIOD) || !defined(BLOCK) || !defined(BLOCKS)
#error "lanes_bands.cl needs UP, PERIOD, BLOCK and BLOCKS"
#endif

#define PERIOD_FRAMES (PERIOD / UP * DECIMATION)

INLINE size_t row_of(size_t scalar_index) { return scalar_index; }

INLINE void multiply_block(global real* results, global const real* rows, global const scalar* taps, size_t band) {
    real sums[BLOCK * IN_PARTS];
    unrolled_for (int i = 0; i < BLOCK * IN_PARTS; ++i) {
        sums[i] = 0;
    }
    for (size_t frame = 0; frame < band; ++frame) {
        unrolled_for (int i = 0; i < BLOCK * IN_PARTS; ++i) {
            sums[i] = taps[frame * BLOCK + i / IN_PARTS] * rows[frame * IN_PARTS + i % IN_PARTS] + sums[i];
        }
    }
    unrolled_for (int i = 0; i < BLOCK * IN_PARTS; ++i) {
        results[i] = sums[i];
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
    global scalar* line = (global scalar*)(results + PERIOD * IN_PARTS);

    const long origin = (first - into_period * DECIMATION - first_phase) / UP - reach;
    const long tiles = outputs == 0 ? 0 : CEIL_DIV(into_period + outputs, LANES * PERIOD);
    FOR_EACH_JOB (job, tiles * CHANNELS) {
        const uint channel = channel_of(job, tiles);
        const long period = tile_of(job, tiles) * LANES;
        const long position = origin + period * PERIOD_FRAMES, index = period * PERIOD - into_period;
        load_transposed(rows, line, &stream, channel, position, PERIOD_FRAMES, stretch);
        ReadAhead ahead = {
            (global const char*)input_at(&stream, channel, position + LANES * PERIOD_FRAMES),
            (global const char*)output_at(&stream, channel, 0, index),
            IN_STEP == 1 && DECIMATION / UP <= 16 ? CEIL_DIV(LANES * IN_PARTS * sizeof(in_part) * DECIMATION, UP) : 0,
            OUT_STEP == 1 ? LANES * IN_PARTS * sizeof(scalar) : 0};
        for (size_t block = 0; block < PERIOD / BLOCK; ++block) {
            read_ahead(&ahead, BLOCK);
            multiply_block(results + block * BLOCK * IN_PARTS,
                           rows + (first_phase + block * BLOCK * DECIMATION) / UP * IN_PARTS,
                           taps + block % BLOCKS * band * BLOCK, band);
        }
        store_transposed(&stream, channel, 0, index, results, line, PERIOD);
    }
    save_history(&stream);
}
