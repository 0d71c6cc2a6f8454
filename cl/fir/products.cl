// Products of taps and samples in the direct form, where either may be real or complex.
// Expects: TAP_PARTS.
#include "common/samples.cl"

#ifndef TAP_PARTS
#error "products.cl needs TAP_PARTS"
#endif

// Returns sum + tap x, and omits the products with an imaginary part that a real type lacks.
INLINE cplx add_product(cplx sum, scalar tap_re, scalar tap_im, cplx x) {
    sum.re = tap_re * x.re + sum.re;
    sum.im = IN_PARTS == 2 ? tap_re * x.im + sum.im : sum.im;
    sum.im = TAP_PARTS == 2 ? tap_im * x.re + sum.im : sum.im;
    sum.re = IN_PARTS == 2 && TAP_PARTS == 2 ? sum.re - tap_im * x.im : sum.re;
    return sum;
}

#if LANES > 1
// Stores a vector of a filter's results, where complex samples have stayed interleaved in the lanes.
// The two sums are for the taps' real parts and for any imaginary parts. Real input with complex taps fills two
// vectors.
INLINE void store_sums(global scalar* to, real by_real_parts, real by_imaginary_parts) {
    if (TAP_PARTS == 1) {
        store_vector(to, by_real_parts);
    } else if (IN_PARTS == 2) {
        real times_i = 0;
        times_i.even = -by_imaginary_parts.odd;
        times_i.odd = by_imaginary_parts.even;
        store_vector(to, by_real_parts + times_i);
    } else {
        store_run(to, 2, make_cplx(by_real_parts, by_imaginary_parts));
    }
}
#endif
