// The end of an FFT on a CPU whose samples run along the lanes, for a tile of TILE_ROWS rows in registers.
//
// Sample LANES m + l is lane l of row m, and the FFT has ROWS rows.
// A tile gets the last pass down the rows, a twiddle for each point, and an FFT across the lanes of each row.
// host/fft/lanes_tiles.cpp computes the order of the bins.
// `twiddles` has a vector for each row, and then a vector for each bin of the pass across the chunks.
// Expects: ROWS, TILE_ROWS (a multiple of CHUNKS and of CHUNK_LANES).
#include "common/read_ahead.cl"
#include "common/vectors.cl"
#include "fft/butterflies.cl"

#if !defined(ROWS) || !defined(TILE_ROWS)
#error "lanes_tiles.cl needs ROWS and TILE_ROWS"
#endif

// If a kernel defines this as 1, each lane holds an FFT of its own, and a tile gets only the pass down the rows.
#ifndef FFT_IN_EACH_LANE
#define FFT_IN_EACH_LANE 0
#endif

// The calls of read_ahead() in each direction of a tile.
#define TILE_STEPS 3

INLINE void apply_twiddles(cplx* points, global const cplx* twiddles, int first, int count) {
    unrolled_for (int r = first; r < count; ++r) {
        points[r] = mul(points[r], twiddles[r]);
    }
}

// The FFT across the lanes has two passes: first across the chunks of a vector, and then within each chunk.
// A transpose turns the lanes of each pass into rows.
// Each transpose takes at most four rows, so a tile stays in registers where LANES rows would not.
INLINE void forward_tile(cplx* points, size_t row, global const cplx* twiddles, ReadAhead* ahead) {
    read_ahead(ahead, TILE_ROWS);
    butterfly(points, TILE_ROWS);
    if (FFT_IN_EACH_LANE) {
        return;
    }
    read_ahead(ahead, TILE_ROWS);
    apply_twiddles(points, twiddles + row, 0, TILE_ROWS);
    unrolled_for (int r = 0; r < TILE_ROWS; r += CHUNKS) {
        transpose_chunks(points + r);
        butterfly(points + r, CHUNKS);
        apply_twiddles(points + r, twiddles + ROWS, 1, CHUNKS);
    }
    read_ahead(ahead, TILE_ROWS);
    unrolled_for (int r = 0; r < TILE_ROWS; r += CHUNK_LANES) {
        transpose_in_chunks(points + r);
        butterfly(points + r, CHUNK_LANES);
    }
}

// Runs the steps of forward_tile() in reverse order. With the parts of the points swapped, that is the inverse.
INLINE void inverse_tile(cplx* points, size_t row, global const cplx* twiddles, ReadAhead* ahead) {
    read_ahead(ahead, TILE_ROWS);
    if (FFT_IN_EACH_LANE) {
        butterfly(points, TILE_ROWS);
        return;
    }
    unrolled_for (int r = 0; r < TILE_ROWS; r += CHUNK_LANES) {
        butterfly(points + r, CHUNK_LANES);
        transpose_in_chunks(points + r);
    }
    read_ahead(ahead, TILE_ROWS);
    unrolled_for (int r = 0; r < TILE_ROWS; r += CHUNKS) {
        apply_twiddles(points + r, twiddles + ROWS, 1, CHUNKS);
        butterfly(points + r, CHUNKS);
        transpose_chunks(points + r);
    }
    apply_twiddles(points, twiddles + row, 0, TILE_ROWS);
    read_ahead(ahead, TILE_ROWS);
    butterfly(points, TILE_ROWS);
}
