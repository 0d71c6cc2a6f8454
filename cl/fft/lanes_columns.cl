// A forward FFT down a column of ROWS vectors, with one transform in each lane. Samples and bins are in natural order.
//
// After the splitting passes, each group of LAST_RADIX neighbouring rows is the input of one last butterfly.
// places[k] is the slot of the butterfly that computes bins k, k + LAST_STRIDE and so on.
// Running the butterflies in the order of k therefore writes LAST_RADIX sequential streams of bins.
// Expects: BLOCK_ROWS, LAST_RADIX, and the pass lists OUTER_SPLITS and INNER_SPLITS.
#include "fft/lanes_passes.cl"

#if !defined(BLOCK_ROWS) || !defined(LAST_RADIX) || !defined(OUTER_SPLITS) || !defined(INNER_SPLITS)
#error "lanes_columns.cl needs BLOCK_ROWS, LAST_RADIX and the pass lists"
#endif

#define LAST_STRIDE (ROWS / LAST_RADIX)

#define SPLIT_SPAN(radix, stride, table)                                                        \
    if (block % (radix * stride) == 0) {                                                        \
        split_pass(work + slot(block), radix * stride, radix, stride, twiddles + table, ahead); \
    }
#define SPLIT_BLOCK(radix, stride, table) \
    split_pass(work + slot(block), BLOCK_ROWS, radix, stride, twiddles + table, ahead);

// Runs every pass but the last.
// The order is depth first: an outer pass takes a span only when the span's first block is due, so that each span is
// finished while it is in the cache. The inner passes take one block, which fits the first-level cache.
INLINE void split_column(global cplx* work, global const scalar2* twiddles, ReadAhead* ahead) {
    (void)work, (void)twiddles, (void)ahead;
    for (size_t block = 0; block < ROWS; block += BLOCK_ROWS) {
        OUTER_SPLITS(SPLIT_SPAN)
        INNER_SPLITS(SPLIT_BLOCK)
    }
}

INLINE void last_butterfly(cplx* bins, global const cplx* work, global const uint* places, size_t k) {
    read_legs(bins, work + (LAST_STRIDE > 1 ? places[k] : 0), LAST_RADIX, 1);
    butterfly(bins, LAST_RADIX);
}
