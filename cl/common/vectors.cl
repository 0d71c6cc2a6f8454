// SIMD loads, stores, shuffles and transposes of `real` vectors, for `lanes` kernels.
// The loads, the stores and the interleaving also exist for one lane, so that code on runs serves both families.
// A shuffle within 128-bit chunks is cheaper than a general one, so transposes move either lanes in a chunk or chunks.
#include "common/complex.cl"

// For access to a lane whose number is known only at run time.
typedef union {
    real all;
    scalar lane[LANES];
} Lanes;

#if LANES > 1
#define CHUNK_LANES (DOUBLE_PRECISION ? 2 : 4)
#define CHUNKS (LANES / CHUNK_LANES)

DEFINE_UNALIGNED(unaligned_real, SCALAR, LANES);

// Lanes to pick from a and b, with b's numbered after a's:
//   *_IN_CHUNKS  in each chunk, the even or the odd lanes of a's chunk and then those of b's;
//   *_CHUNKS     the even or the odd chunks of a and then those of b;
//   *_LANES      the even or the odd lanes of a and then those of b, where one instruction can pick those lanes;
//   ZIP_*        the two halves of a0 b0 a1 b1 and so on;
//   BACKWARDS    a from its last lane to its first.
#if !DOUBLE_PRECISION && LANES == 4
#define EVEN_IN_CHUNKS 0, 2, 4, 6
#define ODD_IN_CHUNKS 1, 3, 5, 7
#define EVEN_CHUNKS 0, 1, 2, 3
#define ODD_CHUNKS 4, 5, 6, 7
#define ZIP_FIRST 0, 4, 1, 5
#define ZIP_SECOND 2, 6, 3, 7
#define BACKWARDS 3, 2, 1, 0
#elif !DOUBLE_PRECISION && LANES == 8
#define EVEN_IN_CHUNKS 0, 2, 8, 10, 4, 6, 12, 14
#define ODD_IN_CHUNKS 1, 3, 9, 11, 5, 7, 13, 15
#define EVEN_CHUNKS 0, 1, 2, 3, 8, 9, 10, 11
#define ODD_CHUNKS 4, 5, 6, 7, 12, 13, 14, 15
#define ZIP_FIRST 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_SECOND 4, 12, 5, 13, 6, 14, 7, 15
#define BACKWARDS 7, 6, 5, 4, 3, 2, 1, 0
#elif !DOUBLE_PRECISION && LANES == 16
#define EVEN_IN_CHUNKS 0, 2, 16, 18, 4, 6, 20, 22, 8, 10, 24, 26, 12, 14, 28, 30
#define ODD_IN_CHUNKS 1, 3, 17, 19, 5, 7, 21, 23, 9, 11, 25, 27, 13, 15, 29, 31
#define EVEN_CHUNKS 0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27
#define ODD_CHUNKS 4, 5, 6, 7, 12, 13, 14, 15, 20, 21, 22, 23, 28, 29, 30, 31
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define ZIP_FIRST 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define ZIP_SECOND 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#define BACKWARDS 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
#elif DOUBLE_PRECISION && LANES == 4
#define EVEN_IN_CHUNKS 0, 4, 2, 6
#define ODD_IN_CHUNKS 1, 5, 3, 7
#define EVEN_CHUNKS 0, 1, 4, 5
#define ODD_CHUNKS 2, 3, 6, 7
#define ZIP_FIRST 0, 4, 1, 5
#define ZIP_SECOND 2, 6, 3, 7
#define BACKWARDS 3, 2, 1, 0
#elif DOUBLE_PRECISION && LANES == 8
#define EVEN_IN_CHUNKS 0, 8, 2, 10, 4, 12, 6, 14
#define ODD_IN_CHUNKS 1, 9, 3, 11, 5, 13, 7, 15
#define EVEN_CHUNKS 0, 1, 4, 5, 8, 9, 12, 13
#define ODD_CHUNKS 2, 3, 6, 7, 10, 11, 14, 15
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#define ZIP_FIRST 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_SECOND 4, 12, 5, 13, 6, 14, 7, 15
#define BACKWARDS 7, 6, 5, 4, 3, 2, 1, 0
#else
#error "vectors.cl needs 4, 8 or 16 lanes of float, or 4 or 8 of double"
#endif

#if DOUBLE_PRECISION
#define LANE_NUMBERS JOIN(ulong, LANES)
#else
#define LANE_NUMBERS JOIN(uint, LANES)
#endif

// Transposes a matrix of LANES vectors. Each step exchanges one bit of the row index with one bit of the lane index.
INLINE void transpose(real* rows) {
    unrolled_for (int bit = 1; bit < LANES; bit *= 2) {
        unrolled_for (int i = 0; i < LANES; ++i) {
            if ((i & bit) == 0) {
                const real a = rows[i], b = rows[i + bit];
                rows[i] = bit < CHUNK_LANES ? SHUFFLE(a, b, EVEN_IN_CHUNKS) : SHUFFLE(a, b, EVEN_CHUNKS);
                rows[i + bit] = bit < CHUNK_LANES ? SHUFFLE(a, b, ODD_IN_CHUNKS) : SHUFFLE(a, b, ODD_CHUNKS);
            }
        }
    }
}

// Returns a vector whose lane i is the sum of the lanes of rows[i]. Overwrites `rows`.
// The method is a transpose that adds the two halves after each step.
INLINE real sums_across(real* rows) {
    unrolled_for (int bit = 1; bit < LANES; bit *= 2) {
        unrolled_for (int i = 0; i < LANES; ++i) {
            if (i % (2 * bit) == 0) {
                const real a = rows[i], b = rows[i + bit];
                rows[i] = bit < CHUNK_LANES ? SHUFFLE(a, b, EVEN_IN_CHUNKS) + SHUFFLE(a, b, ODD_IN_CHUNKS)
                                            : SHUFFLE(a, b, EVEN_CHUNKS) + SHUFFLE(a, b, ODD_CHUNKS);
            }
        }
    }
    return rows[0];
}

// Transposes a matrix of LANES complex vectors.
INLINE void transpose_points(cplx* points) {
    real rows[LANES];
    unrolled_for (int i = 0; i < LANES; ++i) {
        rows[i] = points[i].re;
    }
    transpose(rows);
    unrolled_for (int i = 0; i < LANES; ++i) {
        points[i].re = rows[i];
    }
    unrolled_for (int i = 0; i < LANES; ++i) {
        rows[i] = points[i].im;
    }
    transpose(rows);
    unrolled_for (int i = 0; i < LANES; ++i) {
        points[i].im = rows[i];
    }
}

// Transposes the chunks of CHUNKS complex vectors: chunk c of vector r and chunk r of vector c change places.
INLINE void transpose_chunks(cplx* points) {
    unrolled_for (int bit = 1; bit < CHUNKS; bit *= 2) {
        unrolled_for (int i = 0; i < CHUNKS; ++i) {
            if ((i & bit) == 0) {
                const cplx a = points[i], b = points[i + bit];
                points[i] = make_cplx(SHUFFLE(a.re, b.re, EVEN_CHUNKS), SHUFFLE(a.im, b.im, EVEN_CHUNKS));
                points[i + bit] = make_cplx(SHUFFLE(a.re, b.re, ODD_CHUNKS), SHUFFLE(a.im, b.im, ODD_CHUNKS));
            }
        }
    }
}

// Transposes, within each chunk, the lanes of CHUNK_LANES complex vectors.
INLINE void transpose_in_chunks(cplx* points) {
    unrolled_for (int bit = 1; bit < CHUNK_LANES; bit *= 2) {
        unrolled_for (int i = 0; i < CHUNK_LANES; ++i) {
            if ((i & bit) == 0) {
                const cplx a = points[i], b = points[i + bit];
                points[i] = make_cplx(SHUFFLE(a.re, b.re, EVEN_IN_CHUNKS), SHUFFLE(a.im, b.im, EVEN_IN_CHUNKS));
                points[i + bit] = make_cplx(SHUFFLE(a.re, b.re, ODD_IN_CHUNKS), SHUFFLE(a.im, b.im, ODD_IN_CHUNKS));
            }
        }
    }
}

// Call this function first in a kernel.
// Without a vector on the stack, LLVM leaves the stack unaligned, and half the spills straddle two cache lines.
INLINE void align_stack(void) {
    volatile real anchor = 0;
    (void)anchor;
}

INLINE real load_vector(global const scalar* from) { return LOAD_UNALIGNED(unaligned_real, LANES, from); }
INLINE void store_vector(global scalar* to, real value) { STORE_UNALIGNED(unaligned_real, LANES, to, value); }

// Splits LANES interleaved complex numbers, held in two vectors, into their real and imaginary parts.
INLINE cplx deinterleave(real first, real second) {
#ifdef EVEN_LANES
    return make_cplx(SHUFFLE(first, second, EVEN_LANES), SHUFFLE(first, second, ODD_LANES));
#else
    const real a = SHUFFLE(first, second, EVEN_CHUNKS), b = SHUFFLE(first, second, ODD_CHUNKS);
    return make_cplx(SHUFFLE(a, b, EVEN_IN_CHUNKS), SHUFFLE(a, b, ODD_IN_CHUNKS));
#endif
}

// The inverse of deinterleave(): the first and the second vector of interleaved parts.
INLINE real interleave_first(cplx z) { return SHUFFLE(z.re, z.im, ZIP_FIRST); }
INLINE real interleave_second(cplx z) { return SHUFFLE(z.re, z.im, ZIP_SECOND); }

INLINE real backwards(real x) { return SHUFFLE(x, x, BACKWARDS); }
#else
INLINE real load_vector(global const scalar* from) { return *from; }
INLINE void store_vector(global scalar* to, real value) { *to = value; }
INLINE cplx deinterleave(real first, real second) { return make_cplx(first, second); }
INLINE real interleave_first(cplx z) { return z.re; }
INLINE real interleave_second(cplx z) { return z.im; }
INLINE real backwards(real x) { return x; }
#endif

// Loads LANES interleaved complex numbers. With one lane, the load is a single memory access.
INLINE cplx load_run(global const scalar* from) {
#if LANES == 1
    return broadcast(*(global const scalar2*)from);
#else
    return deinterleave(load_vector(from), load_vector(from + LANES));
#endif
}

// Stores LANES samples: only the real parts if `parts` is 1, and interleaved complex numbers if `parts` is 2.
INLINE void store_run(global scalar* to, int parts, cplx values) {
    if (parts == 1) {
        store_vector(to, values.re);
        return;
    }
#if LANES == 1
    *(global scalar2*)to = (scalar2)(values.re, values.im);
#else
    store_vector(to, interleave_first(values));
    store_vector(to + LANES, interleave_second(values));
#endif
}
