// The first and the last pass of an FFT that uses all the lanes of a vector.
//
// Input point n ROWS + m contributes to bin k + HEAD j, for n and k below HEAD, and m and j below ROWS.
// With the lanes along m, one butterfly of radix HEAD computes every k.
// After a twiddle and a transpose the lanes run along k, and an FFT down the ROWS rows computes every j.
// A HEAD above LANES takes two columns of rows, and a HEAD below LANES leaves lanes idle.
// If ROWS or HEAD is not a multiple of LANES, the last vector overlaps the vector before.
// Expects: HEAD, POSTPROCESS.
#include "fft/lanes_columns.cl"
#include "fft/planes.cl"

#if !defined(HEAD) || !defined(POSTPROCESS)
#error "lanes_whole_passes.cl needs HEAD and POSTPROCESS"
#endif

#define SIZE (HEAD * ROWS)
#define COLUMNS CEIL_DIV(HEAD, LANES)
#define PLANE_ROWS (COLUMNS * WORK_ROWS)
#define USED_LANES (HEAD < LANES ? HEAD : LANES)
#define FIRST_BIN(column) ((column) * (HEAD - USED_LANES))
// The head pass is about four times the work of another pass, and spreads its prefetches over that many steps.
#define HEAD_STEPS 4

INLINE void head_pass(const Planes* planes, long plane, global cplx* work, global const cplx* twiddles,
                      ReadAhead* ahead) {
    for (uint tile = 0; tile < CEIL_DIV(ROWS, LANES); ++tile) {
        const uint row = ROWS % LANES == 0 ? tile * LANES : min(tile * LANES, (uint)(ROWS - LANES));
        cplx points[HEAD];
        read_ahead(ahead, COLUMNS * LANES);
        unrolled_for (int n = 0; n < HEAD; ++n) {
            points[n] = load_points(planes, plane, n * ROWS + row, LANES);
        }
        read_ahead(ahead, COLUMNS * LANES);
        butterfly(points, HEAD);
        read_ahead(ahead, COLUMNS * LANES);
        unrolled_for (int k = 1; k < HEAD; ++k) {
            points[k] = mul(points[k], twiddles[(size_t)tile * (HEAD - 1) + k - 1]);
        }
        unrolled_for (int column = 0; column < COLUMNS; ++column) {
            cplx square[LANES];
            unrolled_for (int k = 0; k < LANES; ++k) {
                square[k] = k < USED_LANES ? points[FIRST_BIN(column) + k] : zero();
            }
            read_ahead(ahead, LANES);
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
            cplx bins[LAST_RADIX];
            read_ahead(ahead, LAST_RADIX);
            last_butterfly(bins, work + column * WORK_ROWS, places, j);
            unrolled_for (int r = 0; r < LAST_RADIX; ++r) {
                const uint bin = (j + r * LAST_STRIDE) * HEAD + FIRST_BIN(column);
                if (POSTPROCESS) {
                    store_vector(line + bin, bins[r].re);
                    store_vector(line + (SIZE + LANES) + bin, bins[r].im);
                } else {
                    store_points(planes, plane, bin, USED_LANES, bins[r]);
                }
            }
        }
    }
}
