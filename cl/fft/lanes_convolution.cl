// An FFT convolution by one CPU work-item: forward FFT, spectrum hook and unscaled inverse FFT, with no reordering.
//
// Sample LANES m + l is lane l of row m.
// Decimation-in-frequency passes reduce the rows to tiles of TILE_ROWS rows.
// Each tile then gets a pass down its rows, a twiddle for each point, and an FFT across the lanes of each row.
// After the outer passes, the rows form independent blocks that fit the first-level cache.
// Each block finishes its forward and inverse inner passes before the next block starts.
// host/fft/lanes_convolution.cpp computes the order of the bins.
// Expects: ROWS, BLOCK_ROWS, TILE_ROWS, FIRST_RADIX, PASSES (the passes before the tiles), and the pass lists
// OUTER_SPLITS, INNER_SPLITS, INNER_MERGES and OUTER_MERGES. The lists leave out the first pass and the tiles' passes.
#include "fft/lanes_passes.cl"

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
    global const cplx* tiles;      // a vector for each row, and then a vector for each bin of the FFT across chunks
} Twiddles;

// A core has only about ten cache misses in flight, so a burst of prefetches would stall the arithmetic.
// Prefetches are therefore spread over steps of equal work: one in each pass but the last, and three in a tile.
#define FORWARD_STEPS (PASSES + 3)
#define INVERSE_STEPS (PASSES + 2)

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

INLINE void apply_twiddles(cplx* points, global const cplx* twiddles, int first, int count) {
    unrolled_for (int r = first; r < count; ++r) {
        points[r] = mul(points[r], twiddles[r]);
    }
}

// The FFT across the lanes has two passes: first across the chunks of a vector, and then within each chunk.
// A transpose turns the lanes of each pass into rows.
// Each transpose takes at most four rows, so a tile stays in registers where LANES rows would not.
INLINE void forward_tile(cplx* points, size_t row, Twiddles twiddles, ReadAhead* ahead) {
    read_ahead(ahead, TILE_ROWS);
    butterfly(points, TILE_ROWS);
    read_ahead(ahead, TILE_ROWS);
    apply_twiddles(points, twiddles.tiles + row, 0, TILE_ROWS);
    unrolled_for (int r = 0; r < TILE_ROWS; r += CHUNKS) {
        transpose_chunks(points + r);
        butterfly(points + r, CHUNKS);
        apply_twiddles(points + r, twiddles.tiles + ROWS, 1, CHUNKS);
    }
    read_ahead(ahead, TILE_ROWS);
    unrolled_for (int r = 0; r < TILE_ROWS; r += CHUNK_LANES) {
        transpose_in_chunks(points + r);
        butterfly(points + r, CHUNK_LANES);
    }
}

// Applies the spectrum hook, and then the steps of forward_tile() in reverse order.
INLINE void inverse_tile(const struct hooks* hooks, cplx* points, size_t row, Twiddles twiddles, ReadAhead* ahead) {
    read_ahead(ahead, TILE_ROWS);
    unrolled_for (int r = 0; r < TILE_ROWS; ++r) {
        points[r] = swap_parts(spectrum_hook(hooks, row + r, points[r]));
    }
    unrolled_for (int r = 0; r < TILE_ROWS; r += CHUNK_LANES) {
        butterfly(points + r, CHUNK_LANES);
        transpose_in_chunks(points + r);
    }
    read_ahead(ahead, TILE_ROWS);
    unrolled_for (int r = 0; r < TILE_ROWS; r += CHUNKS) {
        apply_twiddles(points + r, twiddles.tiles + ROWS, 1, CHUNKS);
        butterfly(points + r, CHUNKS);
        transpose_chunks(points + r);
    }
    apply_twiddles(points, twiddles.tiles + row, 0, TILE_ROWS);
    read_ahead(ahead, TILE_ROWS);
    butterfly(points, TILE_ROWS);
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
                forward_tile(points, row, twiddles, ahead);
            }
            if (inverse) {
                inverse_tile(hooks, points, row, twiddles, ahead);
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
