// The list of a successive-cancellation list decoder. Each lane of a vector holds one path.
#include "common/prelude.cl"

#define PATHS 8
typedef int8 per_path;
#define PATH_NUMBERS ((per_path)(0, 1, 2, 3, 4, 5, 6, 7))

// The metric of a lane that holds no path. Every real metric is lower.
#define NO_PATH (1 << 24)

// Returns the vector whose lane p is lane origins[p] of `values`.
// shuffle() does the same, but compiles to a load from memory for each lane.
INLINE per_path inherited(per_path values, per_path origins) {
#if CPU_TARGET && defined(__AVX2__) && HAS_BUILTIN(__builtin_ia32_permvarsi256)
    return __builtin_ia32_permvarsi256(values, origins);
#else
    const per_path odd = (origins & 1) != 0, upper_pair = (origins & 2) != 0;
    const per_path of_0_1 = odd ? values.s11111111 : values.s00000000;
    const per_path of_2_3 = odd ? values.s33333333 : values.s22222222;
    const per_path of_4_5 = odd ? values.s55555555 : values.s44444444;
    const per_path of_6_7 = odd ? values.s77777777 : values.s66666666;
    return origins < 4 ? (upper_pair ? of_2_3 : of_0_1) : (upper_pair ? of_6_7 : of_4_5);
#endif
}

// One stage of a sorting network. Of two partners, the lane whose number has the bit `upper` takes the greater key.
INLINE int16 exchanged(int16 keys, int16 partners, int upper) {
    const int16 lanes = (int16)(PATH_NUMBERS, PATH_NUMBERS + PATHS);
    return (lanes & upper) != 0 ? max(keys, partners) : min(keys, partners);
}

// Returns the eight least keys in rising order, by a bitonic sort.
INLINE per_path least_half(int16 keys) {
    keys = exchanged(keys, keys.s1032547698badcfe, 1);
    keys = exchanged(keys, keys.s32107654ba98fedc, 2);
    keys = exchanged(keys, keys.s1032547698badcfe, 1);
    keys = exchanged(keys, keys.s76543210fedcba98, 4);
    keys = exchanged(keys, keys.s23016745ab89efcd, 2);
    keys = exchanged(keys, keys.s1032547698badcfe, 1);
    keys = exchanged(keys, keys.sfedcba9876543210, 8);
    keys = exchanged(keys, keys.s45670123cdef89ab, 4);
    keys = exchanged(keys, keys.s23016745ab89efcd, 2);
    keys = exchanged(keys, keys.s1032547698badcfe, 1);
    return keys.lo;
}

// Splits each path into a 0 and a 1 at these costs, and keeps the `list_size` candidates with the least metrics.
// Returns each survivor's candidate number, which is its parent's lane plus PATHS times its new bit.
INLINE per_path split_and_prune(per_path* metrics, per_path cost_of_0, per_path cost_of_1, uint list_size) {
    const int16 candidates = (int16)(*metrics + cost_of_0, *metrics + cost_of_1);
    const per_path keys = least_half(candidates << 4 | (int16)(PATH_NUMBERS, PATH_NUMBERS + PATHS));
    *metrics = PATH_NUMBERS < (int)list_size ? min(keys >> 4, (per_path)NO_PATH) : (per_path)NO_PATH;
    return keys & 15;
}

INLINE int least_of_paths(per_path values) {
    const int4 four = min(values.lo, values.hi);
    const int2 two = min(four.lo, four.hi);
    return min(two.x, two.y);
}

// Packs the lowest bit of each lane into a byte. Bit p of the byte is path p's.
INLINE uchar packed_paths(per_path bits) {
    const per_path placed = (bits & 1) << PATH_NUMBERS;
    const int4 four = placed.lo | placed.hi;
    const int2 two = four.lo | four.hi;
    return (uchar)(two.x | two.y);
}
