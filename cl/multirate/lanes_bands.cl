// Polyphase resampling on a CPU, as a product with a banded matrix. See multirate/lanes_periods.cl.
//
// A block of BLOCK neighbouring outputs depends on `band` input frames, and loads each of those frames once.
// `taps` is [BLOCKS][band][BLOCK].
// Expects: BLOCKS (the blocks after which `taps` repeats).
#include "multirate/lanes_periods.cl"
#include "multirate/lanes_products.cl"

#ifndef BLOCKS
#error "lanes_bands.cl needs BLOCKS"
#endif

struct Filter {
    global const scalar* taps;
    uint band, first_phase;
};

INLINE void multiply_block(global real* results, global const real* rows, global const scalar* taps, size_t band) {
    cplx sums[BLOCK];
    unrolled_for (int i = 0; i < BLOCK; ++i) {
        sums[i] = zero();
    }
    add_block_products(sums, rows, IN_PARTS, taps, band);
    unrolled_for (int i = 0; i < BLOCK; ++i) {
        put_rows(results + i * OUT_PARTS, OUT_PARTS, sums[i]);
    }
}

INLINE void filter_period(const struct Filter* filter, PeriodRows rows, ReadAhead ahead) {
    for (size_t block = 0; block < PERIOD / BLOCK; ++block) {
        read_ahead(&ahead, BLOCK);
        multiply_block(rows.results + block * BLOCK * OUT_PARTS,
                       rows.input + (filter->first_phase + block * BLOCK * DECIMATION) / UP * IN_PARTS,
                       filter->taps + block % BLOCKS * filter->band * BLOCK * TAP_PARTS, filter->band);
    }
}

kernel void bands(STREAM_ARGS, PERIOD_ARGS, global const scalar* restrict taps, uint band) {
    align_stack();
    const Stream stream = STREAM_FROM_ARGS;
    const Periods periods = PERIODS_FROM_ARGS;
    const struct Filter filter = {taps, band, first_phase};
    resample_periods(&stream, periods, &filter);
}
