// In-place FFT passes down a column of vectors, with the same twiddles in every lane.
//
// A pass is given as (radix, stride, table). The legs of each butterfly are `stride` rows apart.
// In each span of radix * stride rows, leg r of butterfly k has the twiddle twiddles[table + k (radix - 1) + r - 1].
// Splitting passes (decimation in frequency) take natural order to digit-reversed order.
// Merging passes (decimation in time) run in the opposite sequence, and restore natural order.
// A spare row follows every PAD_EVERY rows, so that long strides spread over the cache's sets.
// Expects: ROWS, PAD_EVERY (a divisor or a multiple of each stride).
#include "common/read_ahead.cl"
#include "common/vectors.cl"
#include "fft/butterflies.cl"

#if !defined(ROWS) || !defined(PAD_EVERY)
#error "lanes_passes.cl needs ROWS and PAD_EVERY"
#endif

#define WORK_ROWS (ROWS + ROWS / PAD_EVERY)

// Returns a row's index in the padded scratch memory.
INLINE size_t slot(size_t row) { return row + row / PAD_EVERY; }

// Returns slot(row) for a row below a constant `limit`. If no spare row lies below `limit`, the arithmetic vanishes.
INLINE size_t slot_below(size_t row, size_t limit) { return limit <= PAD_EVERY ? row : slot(row); }

INLINE void read_legs(cplx* points, global const cplx* first, int radix, size_t stride) {
    unrolled_for (int r = 0; r < radix; ++r) {
        points[r] = first[slot(r * stride)];
    }
}

INLINE void write_legs(global cplx* first, const cplx* points, int radix, size_t stride) {
    unrolled_for (int r = 0; r < radix; ++r) {
        first[slot(r * stride)] = points[r];
    }
}

INLINE cplx twiddled(cplx point, int leg, int radix, global const scalar2* twiddles, size_t k) {
    global const scalar* factor = (global const scalar*)(twiddles + k * (radix - 1)) + 2 * (leg - 1);
    return leg == 0 ? point : mul(point, make_cplx((real)(factor[0]), (real)(factor[1])));
}

// Each leg is twiddled as it is read or written, which keeps register pressure low.
INLINE void read_twiddled(cplx* points, global const cplx* first, int radix, size_t stride,
                          global const scalar2* twiddles, size_t k) {
    unrolled_for (int r = 0; r < radix; ++r) {
        points[r] = twiddled(first[slot(r * stride)], r, radix, twiddles, k);
    }
}

INLINE void write_twiddled(global cplx* first, const cplx* points, int radix, size_t stride,
                           global const scalar2* twiddles, size_t k) {
    unrolled_for (int r = 0; r < radix; ++r) {
        first[slot(r * stride)] = twiddled(points[r], r, radix, twiddles, k);
    }
}

INLINE void split_pass(global cplx* work, size_t rows, int radix, size_t stride, global const scalar2* twiddles,
                       ReadAhead* ahead) {
    for (size_t span = 0; span < rows; span += radix * stride) {
        for (size_t k = 0; k < stride; ++k) {
            cplx points[MAX_RADIX];
            global cplx* first = work + slot(span) + slot_below(k, stride);
            read_ahead(ahead, radix);
            read_legs(points, first, radix, stride);
            butterfly(points, radix);
            write_twiddled(first, points, radix, stride, twiddles, k);
        }
    }
}

INLINE void merge_pass(global cplx* work, size_t rows, int radix, size_t stride, global const scalar2* twiddles,
                       ReadAhead* ahead) {
    for (size_t span = 0; span < rows; span += radix * stride) {
        for (size_t k = 0; k < stride; ++k) {
            cplx points[MAX_RADIX];
            global cplx* first = work + slot(span) + slot_below(k, stride);
            read_ahead(ahead, radix);
            read_twiddled(points, first, radix, stride, twiddles, k);
            butterfly(points, radix);
            write_legs(first, points, radix, stride);
        }
    }
}
