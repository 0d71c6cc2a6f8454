// Moving `real` vectors to and from memory and between lanes, for `lanes` kernels.
// Shuffles within a 128-bit chunk are cheaper than shuffles across chunks, so everything is built from those two.
#include "common/complex.cl"

#define CHUNK_LANES (DOUBLE_PRECISION ? 2 : 4)
#define CHUNKS (LANES / CHUNK_LANES)

DEFINE_UNALIGNED(unaligned_real, SCALAR, LANES);

INLINE real load_vector(global const scalar* from) { return LOAD_UNALIGNED(unaligned_real, LANES, from); }
INLINE void store_vector(global scalar* to, real value) { STORE_UNALIGNED(unaligned_real, LANES, to, value); }

// In each chunk: the even, or the odd, lanes of a's chunk and then those of b's.
#if DOUBLE_PRECISION && LANES == 4
INLINE real even_in_chunks(real a, real b) { return (real)(a.s0, b.s0, a.s2, b.s2); }
INLINE real odd_in_chunks(real a, real b) { return (real)(a.s1, b.s1, a.s3, b.s3); }
#elif DOUBLE_PRECISION && LANES == 8
INLINE real even_in_chunks(real a, real b) { return (real)(a.s0, b.s0, a.s2, b.s2, a.s4, b.s4, a.s6, b.s6); }
INLINE real odd_in_chunks(real a, real b) { return (real)(a.s1, b.s1, a.s3, b.s3, a.s5, b.s5, a.s7, b.s7); }
#elif !DOUBLE_PRECISION && LANES == 4
INLINE real even_in_chunks(real a, real b) { return (real)(a.s02, b.s02); }
INLINE real odd_in_chunks(real a, real b) { return (real)(a.s13, b.s13); }
#elif !DOUBLE_PRECISION && LANES == 8
INLINE real even_in_chunks(real a, real b) { return (real)(a.s02, b.s02, a.s46, b.s46); }
INLINE real odd_in_chunks(real a, real b) { return (real)(a.s13, b.s13, a.s57, b.s57); }
#elif !DOUBLE_PRECISION && LANES == 16
INLINE real even_in_chunks(real a, real b) { return (real)(a.s02, b.s02, a.s46, b.s46, a.s8a, b.s8a, a.sce, b.sce); }
INLINE real odd_in_chunks(real a, real b) { return (real)(a.s13, b.s13, a.s57, b.s57, a.s9b, b.s9b, a.sdf, b.sdf); }
#else
#error "vectors.cl needs 4, 8 or 16 lanes of float, or 4 or 8 of double"
#endif

// The even, or the odd, chunks of a and then those of b.
#if CHUNKS == 4
INLINE real even_chunks(real a, real b) { return (real)(a.lo.lo, a.hi.lo, b.lo.lo, b.hi.lo); }
INLINE real odd_chunks(real a, real b) { return (real)(a.lo.hi, a.hi.hi, b.lo.hi, b.hi.hi); }
#else
INLINE real even_chunks(real a, real b) { return (real)(a.lo, b.lo); }
INLINE real odd_chunks(real a, real b) { return (real)(a.hi, b.hi); }
#endif

// Transposes LANES vectors. Each round trades one bit of the row's index for one bit of the lane's.
INLINE void transpose(real* rows) {
    unrolled_for (int bit = 1; bit < LANES; bit *= 2) {
        unrolled_for (int i = 0; i < LANES; ++i) {
            if ((i & bit) == 0) {
                const real a = rows[i], b = rows[i + bit];
                rows[i] = bit < CHUNK_LANES ? even_in_chunks(a, b) : even_chunks(a, b);
                rows[i + bit] = bit < CHUNK_LANES ? odd_in_chunks(a, b) : odd_chunks(a, b);
            }
        }
    }
}

INLINE void transpose_points(cplx* points) {
    real rows[LANES];
    unrolled_for (int i = 0; i < LANES; ++i) { rows[i] = points[i].re; }
    transpose(rows);
    unrolled_for (int i = 0; i < LANES; ++i) { points[i].re = rows[i]; }
    unrolled_for (int i = 0; i < LANES; ++i) { rows[i] = points[i].im; }
    transpose(rows);
    unrolled_for (int i = 0; i < LANES; ++i) { points[i].im = rows[i]; }
}

// LANES complex numbers in two vectors as they lie in memory, split into their parts.
INLINE cplx deinterleave(real first, real second) {
    return make_cplx((real)(first.even, second.even), (real)(first.odd, second.odd));
}

// The reverse: the first and the second vector in memory.
INLINE real interleave_first(cplx z) {
    real pairs = 0;
    pairs.even = z.re.lo;
    pairs.odd = z.im.lo;
    return pairs;
}

INLINE real interleave_second(cplx z) {
    real pairs = 0;
    pairs.even = z.re.hi;
    pairs.odd = z.im.hi;
    return pairs;
}
