// The detectors: the magnitude, the power or the power in dB of complex values.
// Expects: DETECT (one of the DETECT_ values below).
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

// Returns 10 log10(power). On some CPUs, the built-in log10 costs more than a whole FFT.
// The power is written as (1 + x) 2^e, with 1 + x between sqrt(1/2) and sqrt(2).
// A minimax polynomial in x is then accurate to 7e-6 dB.
INLINE real decibels(real power) {
    const int sqrt_half_bits = 0x3F3504F3;
    const WORDS bits = JOIN(as_, WORDS)(power > FLT_MIN ? power : (real)(FLT_MIN)) - sqrt_half_bits;
    const real x = JOIN(as_, REAL)((bits & 0x7FFFFF) + sqrt_half_bits) - 1;
    const real high = (-0.62190597f * x + 0.96978404f) * x - 1.1062549f;
    const real series = ((high * x + 1.4429812f) * x - 2.1708232f) * x + 4.3430003f;
    const real level = series * x + JOIN(convert_, REAL)(bits >> 23) * 3.0103000f;
    const real not_finite = power - FLT_MAX;  // Less than `level`, unless the power is infinite or NaN.
    return level > not_finite ? level : not_finite;
}
#endif

// Returns the detector's output in the real part. Without a detector, returns `bins` unchanged.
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
