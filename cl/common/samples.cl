// Conversion of stored samples to working precision.
// Expects: IN_PART (the type of one stored part), IN_PARTS (1 real, 2 complex), IN_BITS (0 for floating point),
// IN_UNSIGNED (0 or 1).
#include "common/vectors.cl"

#if !defined(IN_PART) || !defined(IN_PARTS) || !defined(IN_BITS) || !defined(IN_UNSIGNED)
#error "samples.cl needs IN_PART, IN_PARTS, IN_BITS and IN_UNSIGNED"
#endif

typedef IN_PART in_part;

// Integer codes, scalar or vector, lose their zero point and are then scaled to the range -1 to 1.
#if IN_UNSIGNED
#define CENTRE(codes, zero_point) ((codes) - (zero_point))
#else
#define CENTRE(codes, zero_point) ((void)(zero_point), (codes))
#endif
#if IN_BITS == 0
#define CODE_VALUE LITERAL(1.0)
#else
#define CODE_VALUE (LITERAL(1.0) / (1 << (IN_BITS - 1)))
#endif
#define NORMALISE(codes, zero_point) (CENTRE(codes, zero_point) * CODE_VALUE)

// One sample. A real one has an imaginary part of zero.
INLINE scalar2 convert_sample(global const in_part* from, scalar zero_point) {
#if IN_PARTS == 2
    const JOIN(IN_PART, 2) codes = *(global const JOIN(IN_PART, 2)*)from;
    return NORMALISE((scalar2)((scalar)codes.x, (scalar)codes.y), zero_point);
#else
    return (scalar2)(NORMALISE((scalar)*from, zero_point), 0);
#endif
}

// One sample of working precision, with one part or two.
INLINE scalar2 get_sample(global const scalar* from, int parts) {
    return parts == 2 ? *(global const scalar2*)from : (scalar2)(*from, 0);
}

INLINE void put_sample(global scalar* to, int parts, scalar2 sample) {
    if (parts == 2) {
        *(global scalar2*)to = sample;
    } else {
        *to = sample.x;
    }
}

#if LANES > 1
DEFINE_UNALIGNED(unaligned_parts, IN_PART, LANES);

// LANES consecutive parts, first without their scale.
INLINE real codes_of_parts(global const in_part* from, scalar zero_point) {
    return CENTRE(JOIN(convert_, REAL)(LOAD_UNALIGNED(unaligned_parts, LANES, from)), zero_point);
}

INLINE real convert_parts(global const in_part* from, scalar zero_point) {
    return codes_of_parts(from, zero_point) * CODE_VALUE;
}

// The same for LANES samples. Those of 32 bits are taken apart by shifts, which are cheaper than shuffles.
INLINE cplx codes_run(global const in_part* from, scalar zero_point) {
#if IN_PARTS == 2 && IN_BITS == 16 && defined(__ENDIAN_LITTLE__)
    DEFINE_UNALIGNED(unaligned_words, int, LANES);
    const JOIN(int, LANES) words = LOAD_UNALIGNED(unaligned_words, LANES, (global const int*)from);
    (void)zero_point;
    return make_cplx(JOIN(convert_, REAL)(words << 16 >> 16), JOIN(convert_, REAL)(words >> 16));
#else
    const real first = codes_of_parts(from, zero_point);
    return IN_PARTS == 2 ? deinterleave(first, codes_of_parts(from + LANES, zero_point)) : make_cplx(first, (real)(0));
#endif
}

INLINE cplx convert_run(global const in_part* from, scalar zero_point) {
    return scaled(CODE_VALUE, codes_run(from, zero_point));
}
#endif
