// The first pass of an FFT that uses all the lanes of a vector.
//
// Input point n ROWS + m contributes to bin k + HEAD j, for n and k below HEAD, and m and j below ROWS.
// With the lanes along m, one butterfly of radix HEAD computes every k for a tile of LANES values of m.
// After a twiddle and a transpose the lanes run along k, and an FFT down the ROWS rows computes every j.
// A HEAD above LANES takes two columns of rows, and a HEAD below LANES leaves lanes idle.
// If ROWS or HEAD is not a multiple of LANES, the last vector overlaps the vector before.
// Expects: HEAD, SQUARE_HEAD (1 if HEAD and LANES are both 16), and
// STREAMING: 1 if the cache has room for neither the next plane nor a whole table of twiddles.
#include "fft/lanes_columns.cl"
#include "fft/planes.cl"

#if !defined(HEAD) || !defined(SQUARE_HEAD) || !defined(STREAMING)
#error "lanes_head.cl needs HEAD, SQUARE_HEAD and STREAMING"
#endif

#define SIZE (HEAD * ROWS)
#define COLUMNS CEIL_DIV(HEAD, LANES)
#define PLANE_ROWS (COLUMNS * WORK_ROWS)
#define USED_LANES (HEAD < LANES ? HEAD : LANES)
#define FIRST_BIN(column) ((column) * (HEAD - USED_LANES))
// The head pass is about this many times the work of another pass, and takes that share of the prefetches.
#define HEAD_WEIGHT 4
// With STREAMING, the distance of a prefetch from the access, in vectors.
#define VECTORS_AHEAD 4

// Issues one of `shares` equal shares of the prefetches for the tile at `row`.
INLINE void prefetch_share(const Planes* planes, long plane, uint row, int share, int shares, ReadAhead* ahead) {
    read_ahead(ahead, HEAD_WEIGHT * COLUMNS * LANES / shares);
    unrolled_for (int i = 0; STREAMING && i < CEIL_DIV(HEAD, shares); ++i) {
        const size_t point = (size_t)((share + i * shares) % HEAD) * ROWS + row + VECTORS_AHEAD * LANES;
        prefetch_run(input_of(planes, plane) + point * IN_POINT_BYTES, LANES * IN_POINT_BYTES);
    }
}

// Returns the slot of row m of the tile at `row`.
INLINE size_t slot_in_tile(uint row, int m) {
    return PAD_EVERY % LANES == 0 && ROWS % LANES == 0 ? slot(row) + m : slot(row + m);
}

#if SQUARE_HEAD
#define SIXTEENTH_ROOTS 10

// A tile of 16 by 16 points would overflow the registers, so the butterfly and the transpose each have two halves.
// Radix 4 and a transpose within the chunks come first, and then radix 4 and a transpose of the chunks.
// `twiddles` starts with the first SIXTEENTH_ROOTS powers of exp(-2 pi i / 16), and then has a vector for each row.
// With STREAMING, only the first tile's rows have vectors, and a further factor follows for each tile.
INLINE void head_tile(const Planes* planes, long plane, uint tile, uint row, global cplx* work,
                      global const cplx* twiddles, ReadAhead* ahead) {
    twice_unrolled_for (int n = 0; n < 4; ++n) {
        cplx points[4];
        unrolled_for (int leg = 0; leg < 4; ++leg) {
            points[leg] = load_points(planes, plane, (n + 4 * leg) * ROWS + row, LANES);
        }
        prefetch_share(planes, plane, row, n, 8, ahead);
        butterfly(points, 4);
        unrolled_for (int k = 1; k < 4; ++k) {
            points[k] = mul(points[k], twiddles[n * k]);
        }
        transpose_in_chunks(points);
        unrolled_for (int m = 0; m < 4; ++m) {
            work[slot_in_tile(row, m + 4 * n)] = points[m];
        }
    }
    global const cplx* row_twiddles = twiddles + SIXTEENTH_ROOTS + (STREAMING ? 0 : (size_t)tile * LANES);
    twice_unrolled_for (int m = 0; m < 4; ++m) {
        cplx points[4];
        unrolled_for (int leg = 0; leg < 4; ++leg) {
            points[leg] = work[slot_in_tile(row, m + 4 * leg)];
        }
        prefetch_share(planes, plane, row, 4 + m, 8, ahead);
        butterfly(points, 4);
        transpose_chunks(points);
        unrolled_for (int leg = 0; leg < 4; ++leg) {
            const cplx bins = mul(points[leg], row_twiddles[m + 4 * leg]);
            work[slot_in_tile(row, m + 4 * leg)] = STREAMING ? mul(bins, row_twiddles[LANES + tile]) : bins;
        }
    }
}
#else
// Returns the twiddles of bin k in a tile. `twiddles` has a vector for each tile and each k above 0.
// With STREAMING, only the first tile has vectors, and a scalar factor follows for each tile and k.
INLINE cplx tile_twiddles(global const cplx* twiddles, size_t tile, int k) {
    if (!STREAMING) {
        return twiddles[tile * (HEAD - 1) + k - 1];
    }
    global const scalar2* factors = (global const scalar2*)(twiddles + (HEAD - 1));
    return mul(twiddles[k - 1], broadcast(factors[tile * (HEAD - 1) + k - 1]));
}

INLINE void head_tile(const Planes* planes, long plane, uint tile, uint row, global cplx* work,
                      global const cplx* twiddles, ReadAhead* ahead) {
    cplx points[HEAD];
    prefetch_share(planes, plane, row, 0, 4, ahead);
    unrolled_for (int n = 0; n < HEAD; ++n) {
        points[n] = load_points(planes, plane, n * ROWS + row, LANES);
    }
    prefetch_share(planes, plane, row, 1, 4, ahead);
    butterfly(points, HEAD);
    prefetch_share(planes, plane, row, 2, 4, ahead);
    unrolled_for (int k = 1; k < HEAD; ++k) {
        points[k] = mul(points[k], tile_twiddles(twiddles, tile, k));
    }
    prefetch_share(planes, plane, row, 3, 4, ahead);
    unrolled_for (int column = 0; column < COLUMNS; ++column) {
        cplx square[LANES];
        unrolled_for (int k = 0; k < LANES; ++k) {
            square[k] = k < USED_LANES ? points[FIRST_BIN(column) + k] : zero();
        }
        transpose_points(square);
        unrolled_for (int m = 0; m < LANES; ++m) {
            work[column * WORK_ROWS + slot_in_tile(row, m)] = square[m];
        }
    }
}
#endif

INLINE void head_pass(const Planes* planes, long plane, global cplx* work, global const cplx* twiddles,
                      ReadAhead* ahead) {
    for (uint tile = 0; tile < CEIL_DIV(ROWS, LANES); ++tile) {
        const uint row = ROWS % LANES == 0 ? tile * LANES : min(tile * LANES, (uint)(ROWS - LANES));
        head_tile(planes, plane, tile, row, work, twiddles, ahead);
    }
}
