// Forward transforms of a few points held in registers, in place and in natural order. Both families use them.
#include "common/complex.cl"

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

// a (1 - i): an eighth of a turn, still to be scaled by SQRT_HALF.
INLINE cplx eighth_turn(cplx a) { return make_cplx(a.re + a.im, a.im - a.re); }

INLINE void radix8(cplx* x) {
    cplx even[4] = {x[0], x[2], x[4], x[6]};
    cplx odd[4] = {x[1], x[3], x[5], x[7]};
    radix4(even, even + 1, even + 2, even + 3);
    radix4(odd, odd + 1, odd + 2, odd + 3);
    odd[1] = eighth_turn(odd[1]);
    odd[2] = times_minus_i(odd[2]);
    odd[3] = times_minus_i(eighth_turn(odd[3]));
    unrolled_for (int k = 0; k < 4; ++k) {
        x[k] = k % 2 ? add_scaled(even[k], SQRT_HALF, odd[k]) : add(even[k], odd[k]);
        x[k + 4] = k % 2 ? add_scaled(even[k], -SQRT_HALF, odd[k]) : sub(even[k], odd[k]);
    }
}

// Four by four: down the columns, the twiddles exp(-2 pi i row column / 16), then along the rows.
INLINE void radix16(cplx* x) {
    cplx y[16];
    unrolled_for (int i = 0; i < 16; ++i) {
        y[i] = x[i];
    }
    unrolled_for (int i = 0; i < 4; ++i) {
        radix4(y + i, y + i + 4, y + i + 8, y + i + 12);
    }
    y[5] = mul(y[5], broadcast((scalar2)(COS_PI_8, -SIN_PI_8)));
    y[6] = scaled(SQRT_HALF, eighth_turn(y[6]));
    y[7] = mul(y[7], broadcast((scalar2)(SIN_PI_8, -COS_PI_8)));
    y[9] = scaled(SQRT_HALF, eighth_turn(y[9]));
    y[10] = times_minus_i(y[10]);
    y[11] = times_minus_i(scaled(SQRT_HALF, eighth_turn(y[11])));
    y[13] = mul(y[13], broadcast((scalar2)(SIN_PI_8, -COS_PI_8)));
    y[14] = times_minus_i(scaled(SQRT_HALF, eighth_turn(y[14])));
    y[15] = mul(y[15], broadcast((scalar2)(-COS_PI_8, SIN_PI_8)));
    unrolled_for (int i = 0; i < 16; i += 4) {
        radix4(y + i, y + i + 1, y + i + 2, y + i + 3);
    }
    unrolled_for (int i = 0; i < 16; ++i) {
        x[i] = y[i % 4 * 4 + i / 4];
    }
}

// `radix` is a constant wherever this is inlined, so one case remains.
INLINE void butterfly(cplx* x, int radix) {
    switch (radix) {
        case 2:
            radix2(x, x + 1);
            break;
        case 4:
            radix4(x, x + 1, x + 2, x + 3);
            break;
        case 8:
            radix8(x);
            break;
        case 16:
            radix16(x);
            break;
        default:
            break;
    }
}
