// Complex arithmetic for both kernel families.
// The type `real` is one scalar in `group` kernels, and a SIMD vector of LANES scalars in `lanes` kernels.
// Expects: DOUBLE_PRECISION (0 or 1), LANES (1, 4, 8 or 16).
//
// The native loops compile this file and the butterflies as C++, and define the types and the macros themselves.
#ifndef __cplusplus
#include "common/prelude.cl"

#if !defined(DOUBLE_PRECISION) || !defined(LANES)
#error "complex.cl needs DOUBLE_PRECISION and LANES"
#endif

#if DOUBLE_PRECISION
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SCALAR double
#define LITERAL(digits) digits
#else
#define SCALAR float
#define LITERAL(digits) digits##f
#endif

#if LANES == 1
#define REAL SCALAR
#else
#define REAL JOIN(SCALAR, LANES)
#endif

typedef SCALAR scalar;
typedef JOIN(SCALAR, 2) scalar2;  // one complex number in its memory format
typedef REAL real;

// LANES complex numbers, split into a vector of real parts and a vector of imaginary parts.
typedef struct {
    real re, im;
} cplx;

INLINE real splat(scalar value) { return (real)(value); }
#endif

INLINE cplx make_cplx(real re, real im) {
    cplx z;
    z.re = re;
    z.im = im;
    return z;
}

INLINE cplx zero(void) { return make_cplx(splat(0), splat(0)); }
INLINE cplx broadcast_parts(scalar re, scalar im) { return make_cplx(splat(re), splat(im)); }
#ifndef __cplusplus
INLINE cplx broadcast(scalar2 z) { return broadcast_parts(z.x, z.y); }
#endif
INLINE cplx add(cplx a, cplx b) { return make_cplx(a.re + b.re, a.im + b.im); }
INLINE cplx sub(cplx a, cplx b) { return make_cplx(a.re - b.re, a.im - b.im); }
INLINE cplx mul(cplx a, cplx b) { return make_cplx(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }
INLINE cplx scaled(scalar factor, cplx a) { return make_cplx(factor * a.re, factor * a.im); }
INLINE cplx conjugate(cplx a) { return make_cplx(a.re, -a.im); }
INLINE cplx times_minus_i(cplx a) { return make_cplx(a.im, -a.re); }

// a + factor * b
INLINE cplx add_scaled(cplx a, scalar factor, cplx b) { return make_cplx(factor * b.re + a.re, factor * b.im + a.im); }

// The unscaled inverse transform is swap_parts(forward(swap_parts(x))), so only forward butterflies exist.
INLINE cplx swap_parts(cplx a) { return make_cplx(a.im, a.re); }
