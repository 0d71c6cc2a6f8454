// The product of a small matrix of taps with rows of samples. Each lane is a signal of its own.
// Expects: BLOCK (the sums that share each load of samples).
#include "multirate/lanes_channels.cl"
#include "multirate/taps.cl"

#ifndef BLOCK
#error "lanes_products.cl needs BLOCK"
#endif

// Adds to sums[i] the products of `frames` frames with column i of `taps`, which is [frame][BLOCK].
// A frame takes `parts` rows.
INLINE void add_block_products(cplx* sums, global const real* rows, int parts, global const scalar* taps,
                               size_t frames) {
    for (size_t frame = 0; frame < frames; ++frame) {
        const cplx samples = get_rows(rows + frame * parts, parts);
        unrolled_for (int i = 0; i < BLOCK; ++i) {
            global const scalar* tap = taps + (frame * BLOCK + i) * TAP_PARTS;
            if (parts == 1) {
                sums[i] = make_cplx(tap[0] * samples.re + sums[i].re, tap[TAP_PARTS - 1] * samples.re + sums[i].im);
            } else {
                sums[i] = add_scaled(sums[i], tap[0], samples);
            }
            if (parts == 2 && TAP_PARTS == 2) {
                sums[i] = add_scaled(sums[i], -tap[1], times_minus_i(samples));
            }
        }
    }
}
