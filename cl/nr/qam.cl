// QAM mapping and max-log demapping for the constellations of TS 38.211, 5.1, from QPSK to 256-QAM.
// A symbol's even bits select the real part, and its odd bits select the imaginary part.
#include "common/runs.cl"

#define SOFT_SCALE 5.0f
#define MAX_BITS_PER_SYMBOL 8
#define MAX_LEVELS 8  // the positive levels on one axis
#define SIGN_BIT 0x80000000u

// The type that has one `scalar_type` in each lane.
#if LANES == 1
#define IN_LANES(scalar_type) scalar_type
#else
#define IN_LANES(scalar_type) JOIN(scalar_type, LANES)
#endif
#define WORDS IN_LANES(uint)
#define CHARS IN_LANES(char)
#define AS_WORDS IN_LANES(as_uint)
#define AS_REAL IN_LANES(as_float)

typedef union {
    CHARS all;
    char lane[LANES];
} Chars;

// Returns the unit of amplitude that gives a mean power of 1. The levels on each axis are odd multiples of the unit.
INLINE float level_unit(uint bits_per_symbol) { return sqrt(1.5f / (float)((1 << bits_per_symbol) - 1)); }

INLINE uint bit_at(global const uchar* bits, size_t n) { return bits[n / 8] >> (7 - n % 8) & 1; }

// Returns the constellation point for `label`, whose bit i is the symbol's bit i.
INLINE float2 point_of(uint label, uint bits_per_symbol) {
    float2 level = 0;
    for (int i = (int)bits_per_symbol - 2, middle = 1; i >= 0; i -= 2, middle *= 2) {
        level = (float2)(label >> i & 1 ? -1 : 1, label >> i & 2 ? -1 : 1) * ((float)middle - level);
    }
    return level * level_unit(bits_per_symbol);
}

// Negates the lanes in which bit i of `flips` is set.
INLINE real flipped(real values, WORDS flips, uint i) {
    return AS_REAL(AS_WORDS(values) ^ (flips << (31 - i) & SIGN_BIT));
}

// Rounds an LLR, given as its size and a value with its sign, to a soft bit. Saturates at +-127. NaN becomes 0.
// Adding 1.5 * 2^23 rounds a float to an integer, and leaves that integer in the lowest bits.
INLINE CHARS quantised(real size, real sign) {
    size = size < 127 ? size : (real)(127);
    const real rounded = AS_REAL(AS_WORDS(size) | (AS_WORDS(sign) & SIGN_BIT)) + 0x1.8p23f;
    return IN_LANES(as_char)(IN_LANES(convert_uchar)(AS_WORDS(sign == sign ? rounded : (real)(0))));
}

// Returns the size of the max-log LLR of an axis' next bit, whose sign is that of `x`.
// The axis has `levels` positive levels, at the odd multiples of `step`.
// The LLR compares the nearest level with the nearest level of the opposite sign, which is +-step.
// For level number m that comparison is a straight line in |x|, and the nearest level has the highest line.
INLINE real llr_size(real x, real step, int levels) {
    real size = fabs(x);
    unrolled_for (int m = 2; m <= MAX_LEVELS; ++m) {
        if (m <= levels) {
            const real line = (float)m * fabs(x) - (float)(m * (m - 1)) * step;
            size = line > size ? line : size;
        }
    }
    return size;
}

// Computes soft bits i and i + 1 of `points`, and negates soft bit n where bit n of `flips` is set.
// `step` is the level unit after the scale of soft_gain(). `points` has that scale too.
// Then folds each axis about its middle, which leaves the same problem for the next pair with half as many levels.
INLINE void demap_pair(cplx* points, real step, uint bits_per_symbol, uint i, WORDS flips, Chars* pair) {
    const int levels = 1 << ((bits_per_symbol - i) / 2 - 1);
    pair[0].all = quantised(llr_size(points->re, step, levels), flipped(points->re, flips, i));
    pair[1].all = quantised(llr_size(points->im, step, levels), flipped(points->im, flips, i + 1));
    *points = make_cplx((float)levels * step - fabs(points->re), (float)levels * step - fabs(points->im));
}

// Returns the factor that turns a received value near zero into the soft bit of its sign.
INLINE float soft_gain(uint bits_per_symbol, float noise_variance) {
    return 4 * SOFT_SCALE * level_unit(bits_per_symbol) / noise_variance;
}
