// The constellations of TS 38.211, 5.1, from QPSK to 256-QAM. Bits take the real and the imaginary axis in turn.
#include "common/runs.cl"

#define SOFT_SCALE 5.0f
#define MOST_BITS_PER_SYMBOL 8

#if LANES == 1
#define WHOLE int
#define CHARS char
#else
#define WHOLE JOIN(int, LANES)
#define CHARS JOIN(char, LANES)
#endif

typedef union {
    CHARS all;
    char lane[LANES];
} Chars;

// The levels on an axis are the odd multiples of this.
INLINE float level_unit(uint bits_per_symbol) { return sqrt(1.5f / (float)((1 << bits_per_symbol) - 1)); }

INLINE uint bit_at(global const uchar* bits, size_t n) { return bits[n / 8] >> (7 - n % 8) & 1; }

// Bit i of `label` is the symbol's bit i.
INLINE float2 point_of(uint label, uint bits_per_symbol) {
    float2 level = 0;
    for (int i = (int)bits_per_symbol - 2, middle = 1; i >= 0; i -= 2, middle *= 2) {
        level = (float2)(label >> i & 1 ? -1 : 1, label >> i & 2 ? -1 : 1) * ((float)middle - level);
    }
    return level * level_unit(bits_per_symbol);
}

// Rounds and saturates. What is not a number says nothing.
INLINE CHARS quantised(real value) {
    value = value == value ? value : (real)(0);
    value = value < 127 ? value : (real)(127);
    value = value > -127 ? value : (real)(-127);
    return JOIN(convert_, CHARS)(JOIN(convert_, WHOLE)(value + 128.5f) - 128);
}

// The max-log ratio of an axis' next bit, at `x` units, in squared units. The nearest level of the other sign is 1
// away from zero. Folding the axis about `middle` then leaves the same problem with half the levels.
INLINE real take_ratio(real* x, float middle) {
    const real size = fabs(*x), top = (real)(2 * middle - 1);
    const real nearest = JOIN(convert_, REAL)(JOIN(convert_, WHOLE)(size < top ? size : top) | 1);
    const real ratio = (nearest + 1) * (2 * size + 1 - nearest), result = *x < 0 ? -ratio : ratio;
    *x = middle - size;
    return result;
}

// Soft bits i and i + 1 of `points`, which are in units and are folded for the next pair.
INLINE void demap_pair(cplx* points, uint bits_per_symbol, uint i, real weight, Chars* pair) {
    const float middle = (float)(1 << ((bits_per_symbol - i) / 2 - 1));
    pair[0].all = quantised(weight * take_ratio(&points->re, middle));
    pair[1].all = quantised(weight * take_ratio(&points->im, middle));
}

// Up to LANES samples that lie `spacing` apart.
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
