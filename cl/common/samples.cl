// Conversion of input samples from their stored format to floating point.
// A "part" is the real or the imaginary component of a sample.
// Expects: IN_PART (the type of one stored part), IN_PARTS (1 real, 2 complex), IN_BITS (0 for floating point),
// IN_UNSIGNED (0 or 1).
#include "common/vectors.cl"

#if !defined(IN_PART) || !defined(IN_PARTS) || !defined(IN_BITS) || !defined(IN_UNSIGNED)
#error "samples.cl needs IN_PART, IN_PARTS, IN_BITS and IN_UNSIGNED"
#endif

typedef IN_PART in_part;

// NORMALISE subtracts the zero point from integer codes, scalar or vector, and scales them to the range -1 to 1.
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

// Loads and converts one input sample. A real sample gets an imaginary part of zero.
INLINE scalar2 convert_sample(global const in_part* from, scalar zero_point) {
#if IN_PARTS == 2
    const JOIN(IN_PART, 2) codes = *(global const JOIN(IN_PART, 2)*)from;
    return NORMALISE((scalar2)((scalar)codes.x, (scalar)codes.y), zero_point);
#else
    return (scalar2)(NORMALISE((scalar)*from, zero_point), 0);
#endif
}

// Loads one floating-point sample, which is real if `parts` is 1 and complex if `parts` is 2.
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

// Loads LANES consecutive parts and subtracts the zero point, but does not scale.
INLINE real codes_of_parts(global const in_part* from, scalar zero_point) {
    return CENTRE(JOIN(convert_, REAL)(LOAD_UNALIGNED(unaligned_parts, LANES, from)), zero_point);
}

// Loads and converts LANES consecutive parts.
INLINE real convert_parts(global const in_part* from, scalar zero_point) {
    return codes_of_parts(from, zero_point) * CODE_VALUE;
}

// Loads LANES consecutive samples and subtracts the zero point, but does not scale.
// Complex 16-bit samples are deinterleaved with shifts, which are cheaper than shuffles.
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

// Loads and converts LANES consecutive samples.
INLINE cplx convert_run(global const in_part* from, scalar zero_point) {
    return scaled(CODE_VALUE, codes_run(from, zero_point));
}
#endif
