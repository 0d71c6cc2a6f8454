// Real outputs from complex bins.
// Expects: DETECT.
#include "common/complex.cl"

#define DETECT_NOTHING 0
#define DETECT_MAGNITUDE 1
#define DETECT_POWER 2
#define DETECT_POWER_DB 3

#if DOUBLE_PRECISION
INLINE real decibels(real power) { return 10 * log10(power < DBL_MIN ? (real)(DBL_MIN) : power); }
#else
#if LANES == 1
#define WORDS int
#else
#define WORDS JOIN(int, LANES)
#endif

// The library's log10 costs more than a whole transform on some CPUs. With the power as m 2^e and m within a factor
// of sqrt 2 of one, ln m is 2 atanh((m - 1) / (m + 1)), and three terms of its series are right to 6e-6 dB.
INLINE real decibels(real power) {
    const int sqrt_half_bits = 0x3F3504F3;
    const WORDS bits = JOIN(as_, WORDS)(power < FLT_MIN ? (real)(FLT_MIN) : power);
    const WORDS exponent = (bits - sqrt_half_bits) >> 23;
    const real mantissa = JOIN(as_, REAL)(bits - exponent * (1 << 23));
    const real s = (mantissa - 1) / (mantissa + 1), square = s * s;
    const real series = (square * 1.7371779f + 2.8952965f) * square + 8.6858896f;
    const real level = JOIN(convert_, REAL)(exponent) * 3.0102999f + s * series;
    return power <= FLT_MAX ? level : power;
}
#endif

INLINE cplx detected(cplx bins) {
    const real power = bins.re * bins.re + bins.im * bins.im;
    switch (DETECT) {
        case DETECT_MAGNITUDE:
            return make_cplx(sqrt(power), (real)(0));
        case DETECT_POWER:
            return make_cplx(power, (real)(0));
        case DETECT_POWER_DB:
            return make_cplx(decibels(power), (real)(0));
        default:
            return bins;
    }
}
