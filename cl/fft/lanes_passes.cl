// In-place passes down a column of vectors, with the same twiddles in every lane.
//
// A pass is given as (radix, stride, table): its butterflies join rows `stride` apart, and the twiddle of leg r
// of the k-th butterfly in a span of radix * stride rows is twiddles[table + k (radix - 1) + r - 1].
// Splitting passes (decimation in frequency) take natural order to digit-reversed order; merging passes
// (decimation in time), run in the opposite sequence, take it back.
// Expects: PAD_EVERY (a spare row follows this many, so that long strides spread over the cache's sets; each
// stride divides it or is a multiple of it).
#include "common/vectors.cl"
#include "fft/butterflies.cl"

#ifndef PAD_EVERY
#error "lanes_passes.cl needs PAD_EVERY"
#endif

// Where a row lies in scratch.
INLINE size_t slot(size_t row) { return row + row / PAD_EVERY; }

INLINE void read_legs(cplx* points, global const cplx* first, int radix, size_t stride) {
    unrolled_for (int r = 0; r < radix; ++r) { points[r] = first[slot(r * stride)]; }
}

INLINE void write_legs(global cplx* first, const cplx* points, int radix, size_t stride) {
    unrolled_for (int r = 0; r < radix; ++r) { first[slot(r * stride)] = points[r]; }
}

INLINE void twiddle_legs(cplx* points, int radix, global const scalar2* restrict twiddles, size_t k) {
    global const scalar* factors = (global const scalar*)(twiddles + k * (radix - 1));
    unrolled_for (int r = 1; r < radix; ++r) {
        points[r] = mul(points[r], make_cplx((real)(factors[2 * r - 2]), (real)(factors[2 * r - 1])));
    }
}

INLINE void split_pass(global cplx* work, size_t rows, int radix, size_t stride,
                       global const scalar2* restrict twiddles) {
    for (size_t span = 0; span < rows; span += radix * stride) {
        for (size_t k = 0; k < stride; ++k) {
            cplx points[MAX_RADIX];
            global cplx* first = work + slot(span) + slot(k);
            read_legs(points, first, radix, stride);
            butterfly(points, radix);
            twiddle_legs(points, radix, twiddles, k);
            write_legs(first, points, radix, stride);
        }
    }
}

INLINE void merge_pass(global cplx* work, size_t rows, int radix, size_t stride,
                       global const scalar2* restrict twiddles) {
    for (size_t span = 0; span < rows; span += radix * stride) {
        for (size_t k = 0; k < stride; ++k) {
            cplx points[MAX_RADIX];
            global cplx* first = work + slot(span) + slot(k);
            read_legs(points, first, radix, stride);
            twiddle_legs(points, radix, twiddles, k);
            butterfly(points, radix);
            write_legs(first, points, radix, stride);
        }
    }
}
