// The first and the last pass of an FFT that uses all the lanes of a vector.
//
// Input point n ROWS + m contributes to bin k + HEAD j, for n and k below HEAD, and m and j below ROWS.
// With the lanes along m, one butterfly of radix HEAD computes every k.
// After a twiddle and a transpose the lanes run along k, and an FFT down the ROWS rows computes every j.
// A HEAD above LANES takes two columns of rows, and a HEAD below LANES leaves lanes idle.
// If ROWS or HEAD is not a multiple of LANES, the last vector overlaps the vector before.
// Expects: HEAD, POSTPROCESS, STREAMING (1 if the cache has no room for a table of twiddles or for the next plane).
// With STREAMING, each head twiddle is the product of two factors, and the passes prefetch just ahead of their
// accesses.
#include "fft/lanes_columns.cl"
#include "fft/planes.cl"

#if !defined(HEAD) || !defined(POSTPROCESS) || !defined(STREAMING)
#error "lanes_whole_passes.cl needs HEAD, POSTPROCESS and STREAMING"
#endif

#define SIZE (HEAD * ROWS)
#define COLUMNS CEIL_DIV(HEAD, LANES)
#define PLANE_ROWS (COLUMNS * WORK_ROWS)
#define USED_LANES (HEAD < LANES ? HEAD : LANES)
#define FIRST_BIN(column) ((column) * (HEAD - USED_LANES))
// The head pass is about four times the work of another pass, and spreads its prefetches over that many steps.
#define HEAD_STEPS 4
// The distance of a streaming prefetch, in vectors.
#define VECTORS_AHEAD 4
// The most scratch that stays in a core's own cache. The last pass reads scratch out of order, and prefetches the rest.
#define CACHED_BYTES (1 << 20)

// Returns the twiddles of bin k in the LANES rows of a tile.
// With STREAMING, `twiddles` has a vector for each k, and then a scalar for each tile and k.
INLINE cplx head_twiddles_of(global const cplx* twiddles, size_t tile, int k) {
    if (!STREAMING) {
        return twiddles[tile * (HEAD - 1) + k - 1];
    }
    global const scalar* factor = (global const scalar*)(twiddles + (HEAD - 1)) + 2 * (tile * (HEAD - 1) + k - 1);
    return mul(twiddles[k - 1], make_cplx((real)(factor[0]), (real)(factor[1])));
}

// Issues the prefetches of one step of the head pass, for the tile at `row`.
INLINE void prefetch_in_head(const Planes* planes, long plane, uint row, int step, ReadAhead* ahead) {
    read_ahead(ahead, COLUMNS * LANES);
    unrolled_for (int n = step; STREAMING && n < HEAD; n += HEAD_STEPS) {
        const size_t point = n * ROWS + row + VECTORS_AHEAD * LANES;
        prefetch_run(input_of(planes, plane) + point * IN_POINT_BYTES, LANES * IN_POINT_BYTES);
    }
}

INLINE void head_pass(const Planes* planes, long plane, global cplx* work, global const cplx* twiddles,
                      ReadAhead* ahead) {
    for (uint tile = 0; tile < CEIL_DIV(ROWS, LANES); ++tile) {
        const uint row = ROWS % LANES == 0 ? tile * LANES : min(tile * LANES, (uint)(ROWS - LANES));
        cplx points[HEAD];
        prefetch_in_head(planes, plane, row, 0, ahead);
        unrolled_for (int n = 0; n < HEAD; ++n) {
            points[n] = load_points(planes, plane, n * ROWS + row, LANES);
        }
        prefetch_in_head(planes, plane, row, 1, ahead);
        butterfly(points, HEAD);
        prefetch_in_head(planes, plane, row, 2, ahead);
        unrolled_for (int k = 1; k < HEAD; ++k) {
            points[k] = mul(points[k], head_twiddles_of(twiddles, tile, k));
        }
        prefetch_in_head(planes, plane, row, 3, ahead);
        unrolled_for (int column = 0; column < COLUMNS; ++column) {
            cplx square[LANES];
            unrolled_for (int k = 0; k < LANES; ++k) {
                square[k] = k < USED_LANES ? points[FIRST_BIN(column) + k] : zero();
            }
            transpose_points(square);
            unrolled_for (int m = 0; m < LANES; ++m) {
                work[column * WORK_ROWS +
                     (PAD_EVERY % LANES == 0 && ROWS % LANES == 0 ? slot(row) + m : slot(row + m))] = square[m];
            }
        }
    }
}

// Runs the last pass and stores the bins.
// With POSTPROCESS, the bins go to `line` in the layout of table_run().
// Whole vectors are stored, so no lane may be idle.
INLINE void last_pass(const Planes* planes, long plane, global const cplx* work, global const uint* places,
                      global scalar* line, ReadAhead* ahead) {
    for (uint j = 0; j < LAST_STRIDE; ++j) {
        for (uint column = 0; column < COLUMNS; ++column) {
            global const cplx* later_rows =
                work + column * WORK_ROWS + places[min(j + VECTORS_AHEAD, (uint)LAST_STRIDE - 1)];
            cplx bins[LAST_RADIX];
            read_ahead(ahead, LAST_RADIX);
            last_butterfly(bins, work + column * WORK_ROWS, places, j);
            unrolled_for (int r = 0; r < LAST_RADIX; ++r) {
                const uint bin = (j + r * LAST_STRIDE) * HEAD + FIRST_BIN(column);
                prefetch_run(later_rows + r, SIZE * sizeof(scalar2) > CACHED_BYTES ? sizeof(cplx) : 0);
                if (POSTPROCESS) {
                    store_vector(line + bin, bins[r].re);
                    store_vector(line + (SIZE + LANES) + bin, bins[r].im);
                } else {
                    prefetch_run(output_of(planes, plane) + (bin + (size_t)VECTORS_AHEAD * HEAD) * OUT_POINT_BYTES,
                                 STREAMING ? USED_LANES * OUT_POINT_BYTES : 0);
                    store_points(planes, plane, bin, USED_LANES, bins[r]);
                }
            }
        }
    }
}
