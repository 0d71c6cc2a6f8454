// QAM mapping and max-log demapping for the constellations of TS 38.211, 5.1, from QPSK to 256-QAM.
// A symbol's even bits select the real part, and its odd bits select the imaginary part.
#include "common/runs.cl"

#define SOFT_SCALE 5.0f
#define MAX_BITS_PER_SYMBOL 8

#if LANES == 1
#define INTS int
#define CHARS char
#else
#define INTS JOIN(int, LANES)
#define CHARS JOIN(char, LANES)
#endif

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

// Rounds an LLR to a soft bit, and saturates at +-127. NaN becomes 0.
INLINE CHARS quantised(real value) {
    value = value == value ? value : (real)(0);
    value = value < 127 ? value : (real)(127);
    value = value > -127 ? value : (real)(-127);
    return JOIN(convert_, CHARS)(JOIN(convert_, INTS)(value + 128.5f) - 128);
}

// Returns the unscaled max-log LLR of an axis' next bit. `x` is in level units, and the result is in squared units.
// The LLR compares the nearest level with the nearest level of the opposite sign, which is +-1.
// Then folds `x` about `middle`, which leaves the same problem for the next bit with half as many levels.
INLINE real next_llr(real* x, float middle) {
    const real size = fabs(*x), top = (real)(2 * middle - 1);
    const real nearest = JOIN(convert_, REAL)(JOIN(convert_, INTS)(size < top ? size : top) | 1);
    const real ratio = (nearest + 1) * (2 * size + 1 - nearest), result = *x < 0 ? -ratio : ratio;
    *x = middle - size;
    return result;
}

// Computes soft bits i and i + 1 of `points`, which are in level units, and folds `points` for the next pair.
INLINE void demap_pair(cplx* points, uint bits_per_symbol, uint i, real weight, Chars* pair) {
    const float middle = (float)(1 << ((bits_per_symbol - i) / 2 - 1));
    pair[0].all = quantised(weight * next_llr(&points->re, middle));
    pair[1].all = quantised(weight * next_llr(&points->im, middle));
}

// Loads up to LANES samples that are `spacing` apart.
INLINE cplx gather_run(global const float2* from, uint spacing, uint count) {
    if (count == LANES && spacing == 1) {
        return load_run((global const float*)from);
    }
    Run run = as_run(zero());
    for (uint lane = 0; lane < LANES && lane < count; ++lane) {
        set_lane(&run, lane, from[lane * spacing]);
    }
    return run.all;
}
