// An FFT convolution by one CPU work-item: forward FFT, spectrum hook and unscaled inverse FFT, with no reordering.
//
// Sample LANES m + l is lane l of row m.
// Decimation-in-frequency passes reduce the rows to tiles of TILE_ROWS rows.
// fft/lanes_tiles.cl then finishes each tile.
// After the outer passes, the rows form independent blocks that fit the first-level cache.
// Each block finishes its forward and inverse inner passes before the next block starts.
// Expects: ROWS, BLOCK_ROWS, TILE_ROWS, FIRST_RADIX, PASSES (the passes before the tiles), and the pass lists
// OUTER_SPLITS, INNER_SPLITS, INNER_MERGES and OUTER_MERGES. The lists leave out the first pass and the tiles' passes.
#include "fft/lanes_passes.cl"
#include "fft/lanes_tiles.cl"

#if !defined(ROWS) || !defined(BLOCK_ROWS) || !defined(TILE_ROWS) || !defined(FIRST_RADIX) || !defined(PASSES) || \
    !defined(OUTER_SPLITS)
#error "lanes_convolution.cl needs ROWS, BLOCK_ROWS, TILE_ROWS, FIRST_RADIX, PASSES and the pass lists"
#endif

#define FFT_SIZE (ROWS * LANES)
#define FIRST_STRIDE (ROWS / FIRST_RADIX)

// The kernel defines the hooks.
struct hooks;
INLINE cplx load_hook(const struct hooks* hooks, size_t row);
INLINE cplx spectrum_hook(const struct hooks* hooks, size_t row, cplx bins);
INLINE void store_hook(const struct hooks* hooks, size_t row, cplx samples);

typedef struct {
    global const scalar2* passes;  // the twiddles of every pass, starting with the first pass
    global const cplx* tiles;      // the twiddles of the tiles
} Twiddles;

// A core has only about ten cache misses in flight, so a burst of prefetches would stall the arithmetic.
// Prefetches are therefore spread over steps of equal work: one in each pass but the last, and several in a tile.
#define FORWARD_STEPS (PASSES + TILE_STEPS)
#define INVERSE_STEPS (PASSES - 1 + TILE_STEPS)

// Returns the rate for a ReadAhead that covers `bytes` in so many steps.
INLINE size_t rate_over(size_t steps, size_t bytes) { return CEIL_DIV(bytes, steps * ROWS); }

// The first forward pass. Reads rows from the load hook, or from `work` if `staged`.
INLINE void first_pass(const struct hooks* hooks, global cplx* work, Twiddles twiddles, bool staged, ReadAhead* ahead) {
    if (staged) {
        split_pass(work, ROWS, FIRST_RADIX, FIRST_STRIDE, twiddles.passes, ahead);
        return;
    }
    for (size_t k = 0; k < FIRST_STRIDE; ++k) {
        cplx points[FIRST_RADIX];
        unrolled_for (int r = 0; r < FIRST_RADIX; ++r) {
            points[r] = load_hook(hooks, k + r * FIRST_STRIDE);
        }
        read_ahead(ahead, FIRST_RADIX);
        butterfly(points, FIRST_RADIX);
        write_twiddled(work + slot_below(k, FIRST_STRIDE), points, FIRST_RADIX, FIRST_STRIDE, twiddles.passes, k);
    }
}

// The last inverse pass. Writes rows to the store hook.
// If `staged`, leaves the rows in `work` instead, with the real and imaginary parts still swapped.
INLINE void last_pass(const struct hooks* hooks, global cplx* work, Twiddles twiddles, bool staged) {
    if (staged) {
        ReadAhead nothing = no_read_ahead();
        merge_pass(work, ROWS, FIRST_RADIX, FIRST_STRIDE, twiddles.passes, &nothing);
        return;
    }
    for (size_t k = 0; k < FIRST_STRIDE; ++k) {
        cplx points[FIRST_RADIX];
        read_twiddled(points, work + slot_below(k, FIRST_STRIDE), FIRST_RADIX, FIRST_STRIDE, twiddles.passes, k);
        butterfly(points, FIRST_RADIX);
        unrolled_for (int r = 0; r < FIRST_RADIX; ++r) {
            store_hook(hooks, k + r * FIRST_STRIDE, swap_parts(points[r]));
        }
    }
}

#define SPLIT_ALL(radix, stride, table) split_pass(from, ROWS, radix, stride, twiddles.passes + (table), ahead);
#define SPLIT_BLOCK(radix, stride, table) \
    split_pass(from + slot(block), BLOCK_ROWS, radix, stride, twiddles.passes + (table), ahead);
#define MERGE_BLOCK(radix, stride, table) \
    merge_pass(to + slot(block), BLOCK_ROWS, radix, stride, twiddles.passes + (table), ahead);
#define MERGE_ALL(radix, stride, table) merge_pass(to, ROWS, radix, stride, twiddles.passes + (table), ahead);

// Runs every pass between first_pass() and last_pass().
// With only `forward`, leaves the spectrum in `to`, which must equal `from`.
// With only `inverse`, reads the spectrum from `from` and preserves it, so that several filters can share it.
INLINE void middle_passes(const struct hooks* hooks, global cplx* from, global cplx* to, Twiddles twiddles,
                          bool forward, bool inverse, ReadAhead* ahead) {
    if (forward) {
        OUTER_SPLITS(SPLIT_ALL)
    }
    for (size_t block = 0; block < ROWS; block += BLOCK_ROWS) {
        if (forward) {
            INNER_SPLITS(SPLIT_BLOCK)
        }
        for (size_t row = block; row < block + BLOCK_ROWS; row += TILE_ROWS) {
            cplx points[TILE_ROWS];
            read_legs(points, from + slot(row), TILE_ROWS, 1);
            if (forward) {
                forward_tile(points, row, twiddles.tiles, ahead);
            }
            if (inverse) {
                unrolled_for (int r = 0; r < TILE_ROWS; ++r) {
                    points[r] = swap_parts(spectrum_hook(hooks, row + r, points[r]));
                }
                inverse_tile(points, row, twiddles.tiles, ahead);
            }
            write_legs(to + slot(row), points, TILE_ROWS, 1);
        }
        if (inverse) {
            INNER_MERGES(MERGE_BLOCK)
        }
    }
    if (inverse) {
        OUTER_MERGES(MERGE_ALL)
    }
}

// Runs a whole FFT convolution, from the load hook to the store hook.
INLINE void convolution(const struct hooks* hooks, global cplx* work, Twiddles twiddles, ReadAhead* ahead) {
    first_pass(hooks, work, twiddles, false, ahead);
    middle_passes(hooks, work, work, twiddles, true, true, ahead);
    last_pass(hooks, work, twiddles, false);
}
