// FFT butterflies of radix 2 to 16, for every family.
// Each butterfly is a forward DFT in registers, in place and in natural order.
// Expects: RADICES (bit r is set if the program uses radix r; other radices are not compiled).
#include "fft/odd_butterflies.cl"

#if !defined(RADICES) && !defined(__cplusplus)
#error "butterflies.cl needs RADICES"
#endif

#define MAX_RADIX 16

#define SQRT_HALF LITERAL(0.70710678118654752440)
#define COS_PI_8 LITERAL(0.92387953251128675613)
#define SIN_PI_8 LITERAL(0.38268343236508977173)

INLINE void radix2(cplx* a, cplx* b) {
    const cplx sum = add(*a, *b);
    *b = sub(*a, *b);
    *a = sum;
}

INLINE void radix4(cplx* a, cplx* b, cplx* c, cplx* d) {
    const cplx even_sum = add(*a, *c), even_difference = sub(*a, *c);
    const cplx odd_sum = add(*b, *d), odd_difference = times_minus_i(sub(*b, *d));
    *a = add(even_sum, odd_sum);
    *b = add(even_difference, odd_difference);
    *c = sub(even_sum, odd_sum);
    *d = sub(even_difference, odd_difference);
}

// Returns a (1 - i). After a scale by SQRT_HALF, the product is a rotation by -45 degrees.
INLINE cplx times_one_minus_i(cplx a) { return make_cplx(a.re + a.im, a.im - a.re); }

INLINE void radix8(cplx* x) {
    cplx even[4] = {x[0], x[2], x[4], x[6]};
    cplx odd[4] = {x[1], x[3], x[5], x[7]};
    radix4(even, even + 1, even + 2, even + 3);
    radix4(odd, odd + 1, odd + 2, odd + 3);
    odd[1] = times_one_minus_i(odd[1]);
    odd[2] = times_minus_i(odd[2]);
    odd[3] = times_minus_i(times_one_minus_i(odd[3]));
    unrolled_for (int k = 0; k < 4; ++k) {
        x[k] = k % 2 ? add_scaled(even[k], SQRT_HALF, odd[k]) : add(even[k], odd[k]);
        x[k + 4] = k % 2 ? add_scaled(even[k], -SQRT_HALF, odd[k]) : sub(even[k], odd[k]);
    }
}

// A 4 by 4 decomposition: radix 4 down the columns, the twiddles exp(-2 pi i row column / 16), radix 4 along the rows.
INLINE void radix16(cplx* x) {
    cplx y[16];
    unrolled_for (int i = 0; i < 16; ++i) {
        y[i] = x[i];
    }
    unrolled_for (int i = 0; i < 4; ++i) {
        radix4(y + i, y + i + 4, y + i + 8, y + i + 12);
    }
    y[5] = mul(y[5], broadcast_parts(COS_PI_8, -SIN_PI_8));
    y[6] = scaled(SQRT_HALF, times_one_minus_i(y[6]));
    y[7] = mul(y[7], broadcast_parts(SIN_PI_8, -COS_PI_8));
    y[9] = scaled(SQRT_HALF, times_one_minus_i(y[9]));
    y[10] = times_minus_i(y[10]);
    y[11] = times_minus_i(scaled(SQRT_HALF, times_one_minus_i(y[11])));
    y[13] = mul(y[13], broadcast_parts(SIN_PI_8, -COS_PI_8));
    y[14] = times_minus_i(scaled(SQRT_HALF, times_one_minus_i(y[14])));
    y[15] = mul(y[15], broadcast_parts(-COS_PI_8, SIN_PI_8));
    unrolled_for (int i = 0; i < 16; i += 4) {
        radix4(y + i, y + i + 1, y + i + 2, y + i + 3);
    }
    unrolled_for (int i = 0; i < 16; ++i) {
        x[i] = y[i % 4 * 4 + i / 4];
    }
}

// Radix a b by the Good-Thomas prime-factor algorithm, which needs no twiddles. b is odd, and a and b are coprime.
INLINE void coprime_butterfly(cplx* x, int a, int b) {
    cplx y[MAX_RADIX];
    unrolled_for (int i = 0; i < a * b; ++i) {
        y[i] = x[(i / b * b + i % b * a) % (a * b)];
    }
    unrolled_for (int row = 0; row < a; ++row) {
        odd_butterfly(y + row * b, b, 1);
    }
    unrolled_for (int i = 0; i < b; ++i) {
        if (a == 2) {
            radix2(y + i, y + b + i);
        } else if (a == 4) {
            radix4(y + i, y + b + i, y + 2 * b + i, y + 3 * b + i);
        } else {
            odd_butterfly(y + i, a, b);
        }
    }
    unrolled_for (int k = 0; k < a * b; ++k) {
        x[k] = y[k % a * b + k % b];
    }
}

#define RADIX_CASE(r, call)                 \
    if ((RADICES >> r & 1) && radix == r) { \
        call;                               \
    }

// `radix` is a constant wherever this is inlined, so one case remains. Radix 1 does nothing.
INLINE void butterfly(cplx* x, int radix) {
    RADIX_CASE(2, radix2(x, x + 1))
    RADIX_CASE(3, odd_butterfly(x, 3, 1))
    RADIX_CASE(4, radix4(x, x + 1, x + 2, x + 3))
    RADIX_CASE(5, odd_butterfly(x, 5, 1))
    RADIX_CASE(6, coprime_butterfly(x, 2, 3))
    RADIX_CASE(7, odd_butterfly(x, 7, 1))
    RADIX_CASE(8, radix8(x))
    RADIX_CASE(9, odd_butterfly(x, 9, 1))
    RADIX_CASE(10, coprime_butterfly(x, 2, 5))
    RADIX_CASE(11, odd_butterfly(x, 11, 1))
    RADIX_CASE(12, coprime_butterfly(x, 4, 3))
    RADIX_CASE(13, odd_butterfly(x, 13, 1))
    RADIX_CASE(14, coprime_butterfly(x, 2, 7))
    RADIX_CASE(15, coprime_butterfly(x, 3, 5))
    RADIX_CASE(16, radix16(x))
}
