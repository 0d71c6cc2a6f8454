// The products of pairs of spectra, summed over frames, for both families.
//
// The pairs are the upper triangle of a matrix, which is divided into tiles of TILE by TILE pairs.
// A tile's sums stay in registers, so that 2 TILE loads serve TILE^2 products.
// Expects: CHANNELS, TILE, SPECTRUM_PITCH (bins from one channel to the next), PITCH (scalars from one pair to the
// next).
#include "common/vectors.cl"

#if !defined(CHANNELS) || !defined(TILE) || !defined(SPECTRUM_PITCH) || !defined(PITCH)
#error "pair_tiles.cl needs CHANNELS, TILE, SPECTRUM_PITCH and PITCH"
#endif

#define PAIRS ((long)CHANNELS * (CHANNELS + 1) / 2)
#define TILES_ACROSS CEIL_DIV(CHANNELS, TILE)
#define TILES (TILES_ACROSS * (TILES_ACROSS + 1) / 2)

// A tile at the matrix's edge repeats the last channel.
INLINE cplx load_channel(global const scalar* spectra, uint channel) {
    return load_run(spectra + (size_t)(channel < CHANNELS ? channel : CHANNELS - 1) * SPECTRUM_PITCH * 2);
}

// Writes the sums of conj(X[i]) X[j] over `frames` frames, for LANES bins, for the tile that starts at (top, left).
// `spectra` is [frame][channel][SPECTRUM_PITCH], and `row` is [pair][PITCH]. Both point to the first of the bins.
// With `adds`, the sums are added to those that `row` already holds.
INLINE void correlate_tile(global const scalar* spectra, long frames, uint top, uint left, global scalar* row,
                           bool adds) {
    cplx sums[TILE * TILE];
    unrolled_for (int i = 0; i < TILE * TILE; ++i) {
        sums[i] = zero();
    }
    for (long frame = 0; frame < frames; ++frame, spectra += (size_t)CHANNELS * SPECTRUM_PITCH * 2) {
        cplx seconds[TILE];
        unrolled_for (int j = 0; j < TILE; ++j) {
            seconds[j] = load_channel(spectra, left + j);
        }
        unrolled_for (int i = 0; i < TILE; ++i) {
            const cplx first = load_channel(spectra, top + i);
            unrolled_for (int j = 0; j < TILE; ++j) {
                const cplx sum = sums[i * TILE + j], second = seconds[j];
                sums[i * TILE + j] = make_cplx(sum.re + first.re * second.re + first.im * second.im,
                                               sum.im + first.re * second.im - first.im * second.re);
            }
        }
    }
    unrolled_for (int i = 0; i < TILE * TILE; ++i) {
        const uint first = top + i / TILE, second = left + i % TILE;
        if (first <= second && second < CHANNELS) {
            const size_t pair = first * (2 * CHANNELS - first - 1) / 2 + second;
            // A power is real, but fused multiply-adds leave a rounding error in its imaginary part.
            const cplx sum = make_cplx(sums[i].re, first == second ? splat(0) : sums[i].im);
            global scalar* to = row + pair * PITCH;
            if (adds) {
                store_vector(to, load_vector(to) + interleave_first(sum));
                store_vector(to + LANES, load_vector(to + LANES) + interleave_second(sum));
            } else {
                store_run(to, 2, sum);
            }
        }
    }
}
