// An FFT convolution by one CPU work-item: forward FFT, spectrum hook and unscaled inverse FFT, with no reordering.
//
// Sample LANES m + l is lane l of row m.
// Decimation-in-frequency passes reduce the rows to tiles of LANES rows.
// Each tile then gets a pass down its rows, a twiddle for each point, a transpose, and a pass across the former lanes.
// After the outer passes, the rows form independent blocks that fit the first-level cache.
// Each block finishes its forward and inverse inner passes before the next block starts.
// host/fft/lanes_convolution.cpp computes the order of the bins.
// Expects: ROWS, BLOCK_ROWS, FIRST_RADIX, and the pass lists OUTER_SPLITS, INNER_SPLITS, INNER_MERGES and OUTER_MERGES.
// The lists leave out the first pass and the tiles' passes.
#include "fft/lanes_passes.cl"

#if !defined(ROWS) || !defined(BLOCK_ROWS) || !defined(FIRST_RADIX) || !defined(OUTER_SPLITS)
#error "lanes_convolution.cl needs ROWS, BLOCK_ROWS, FIRST_RADIX and the pass lists"
#endif

#define FFT_SIZE (ROWS * LANES)
#define FIRST_STRIDE (ROWS / FIRST_RADIX)

// The kernel defines the hooks.
struct hooks;
INLINE cplx load_hook(const struct hooks* hooks, size_t row);
INLINE cplx spectrum_hook(const struct hooks* hooks, size_t row, cplx bins);
INLINE void store_hook(const struct hooks* hooks, size_t row, cplx samples);
// Called once for each tile, where the arithmetic can hide the latency of a prefetch.
INLINE void prefetch_hook(const struct hooks* hooks, size_t first_row);

typedef struct {
    global const scalar2* passes;  // the twiddles of every pass, starting with the first pass
    global const cplx* tiles;      // one vector of twiddles for each row
} Twiddles;

// The first forward pass. Reads rows from the load hook, or from `work` if `staged`.
INLINE void first_pass(const struct hooks* hooks, global cplx* work, Twiddles twiddles, bool staged) {
    if (staged) {
        ReadAhead nothing = no_read_ahead();
        split_pass(work, ROWS, FIRST_RADIX, FIRST_STRIDE, twiddles.passes, &nothing);
        return;
    }
    for (size_t k = 0; k < FIRST_STRIDE; ++k) {
        cplx points[FIRST_RADIX];
        unrolled_for (int r = 0; r < FIRST_RADIX; ++r) {
            points[r] = load_hook(hooks, k + r * FIRST_STRIDE);
        }
        butterfly(points, FIRST_RADIX);
        write_twiddled(work + slot_below(k, FIRST_STRIDE), points, FIRST_RADIX, FIRST_STRIDE, twiddles.passes, k);
    }
}

// The last inverse pass. Writes rows to the store hook.
// If `staged`, leaves the rows in `work` instead, with the real and imaginary parts still swapped.
INLINE void last_pass(const struct hooks* hooks, global cplx* work, Twiddles twiddles, bool staged) {
    if (staged) {
        merge_pass(work, ROWS, FIRST_RADIX, FIRST_STRIDE, twiddles.passes);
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

INLINE void forward_tile(cplx* points, global const cplx* twiddles) {
    butterfly(points, LANES);
    unrolled_for (int r = 0; r < LANES; ++r) {
        points[r] = mul(points[r], twiddles[r]);
    }
    transpose_points(points);
    butterfly(points, LANES);
}

INLINE void inverse_tile(const struct hooks* hooks, size_t row, cplx* points, global const cplx* twiddles) {
    unrolled_for (int r = 0; r < LANES; ++r) {
        points[r] = swap_parts(spectrum_hook(hooks, row + r, points[r]));
    }
    butterfly(points, LANES);
    transpose_points(points);
    unrolled_for (int r = 0; r < LANES; ++r) {
        points[r] = mul(points[r], twiddles[r]);
    }
    butterfly(points, LANES);
}

#define SPLIT_ALL(radix, stride, table) split_pass(from, ROWS, radix, stride, twiddles.passes + (table), &nothing);
#define SPLIT_BLOCK(radix, stride, table) \
    split_pass(from + slot(block), BLOCK_ROWS, radix, stride, twiddles.passes + (table), &nothing);
#define MERGE_BLOCK(radix, stride, table) \
    merge_pass(to + slot(block), BLOCK_ROWS, radix, stride, twiddles.passes + (table));
#define MERGE_ALL(radix, stride, table) merge_pass(to, ROWS, radix, stride, twiddles.passes + (table));

// Runs every pass between first_pass() and last_pass().
// With only `forward`, leaves the spectrum in `to`, which must equal `from`.
// With only `inverse`, reads the spectrum from `from` and preserves it, so that several filters can share it.
INLINE void middle_passes(const struct hooks* hooks, global cplx* from, global cplx* to, Twiddles twiddles,
                          bool forward, bool inverse) {
    ReadAhead nothing = no_read_ahead();
    (void)nothing;
    if (forward) {
        OUTER_SPLITS(SPLIT_ALL)
    }
    for (size_t block = 0; block < ROWS; block += BLOCK_ROWS) {
        if (forward) {
            INNER_SPLITS(SPLIT_BLOCK)
        }
        for (size_t row = block; row < block + BLOCK_ROWS; row += LANES) {
            cplx points[LANES];
            prefetch_hook(hooks, row);
            read_legs(points, from + slot(row), LANES, 1);
            if (forward) {
                forward_tile(points, twiddles.tiles + row);
            }
            if (inverse) {
                inverse_tile(hooks, row, points, twiddles.tiles + row);
            }
            write_legs(to + slot(row), points, LANES, 1);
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
INLINE void convolution(const struct hooks* hooks, global cplx* work, Twiddles twiddles) {
    first_pass(hooks, work, twiddles, false);
    middle_passes(hooks, work, work, twiddles, true, true);
    last_pass(hooks, work, twiddles, false);
}
