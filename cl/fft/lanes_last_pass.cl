// The last pass of an FFT that uses all the lanes of a vector. fft/lanes_head.cl gives the index map.
// Expects: POSTPROCESS.
#include "fft/lanes_head.cl"

#ifndef POSTPROCESS
#error "lanes_last_pass.cl needs POSTPROCESS"
#endif

// The most scratch that stays in a core's own cache. Larger scratch is prefetched, since it is read out of order.
#define CACHED_BYTES (1 << 20)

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
