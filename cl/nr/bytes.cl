// Saturating 8-bit arithmetic on soft bits, for the LDPC and rate-matching kernels.
// The type `soft` is one soft bit in `group` kernels, and a vector of STEP soft bits in `lanes` kernels.
// Expects: WIDTH (1, or the bytes in the device's vectors). STEP divides WIDTH.
#include "common/prelude.cl"

#ifndef WIDTH
#error "bytes.cl needs WIDTH"
#endif

#if WIDTH == 1
#define STEP 1
typedef int soft;
typedef int magnitude;
#define LOAD_SOFT(address) ((soft) * (address))
#define STORE_SOFT(address, value) (*(address) = (char)(value))
INLINE soft add_saturated(soft a, soft b) { return clamp(a + b, -128, 127); }
INLINE soft sub_saturated(soft a, soft b) { return clamp(a - b, -128, 127); }
INLINE magnitude magnitude_of(soft a) { return (int)abs(a); }
INLINE soft as_soft(magnitude a) { return a; }
INLINE magnitude as_magnitude(soft a) { return a; }
#define MINIMUM min
#define MAXIMUM max

// OpenCL's own vectors have at most 16 lanes, and PoCL compiles their add_sat to many instructions.
#elif CPU_TARGET && HAS_BUILTIN(__builtin_elementwise_add_sat)
#define STEP WIDTH
typedef char soft __attribute__((ext_vector_type(STEP)));
typedef uchar magnitude __attribute__((ext_vector_type(STEP)));
typedef soft __attribute__((aligned(1))) unaligned_soft;
#define LOAD_SOFT(address) (*(global const unaligned_soft*)(address))
#define STORE_SOFT(address, value) (*(global unaligned_soft*)(address) = (value))
INLINE soft add_saturated(soft a, soft b) { return __builtin_elementwise_add_sat(a, b); }
INLINE soft sub_saturated(soft a, soft b) { return __builtin_elementwise_sub_sat(a, b); }
INLINE magnitude magnitude_of(soft a) { return __builtin_astype(__builtin_elementwise_abs(a), magnitude); }
INLINE soft as_soft(magnitude a) { return __builtin_astype(a, soft); }
INLINE magnitude as_magnitude(soft a) { return __builtin_astype(a, magnitude); }
#define MINIMUM __builtin_elementwise_min
#define MAXIMUM __builtin_elementwise_max

#else
#define STEP 16
typedef char16 soft;
typedef uchar16 magnitude;
#define LOAD_SOFT(address) vload16(0, address)
#define STORE_SOFT(address, value) vstore16(value, 0, address)
INLINE soft add_saturated(soft a, soft b) { return add_sat(a, b); }
INLINE soft sub_saturated(soft a, soft b) { return sub_sat(a, b); }
INLINE magnitude magnitude_of(soft a) { return abs(a); }
INLINE soft as_soft(magnitude a) { return as_char16(a); }
INLINE magnitude as_magnitude(soft a) { return as_uchar16(a); }
#define MINIMUM min
#define MAXIMUM max
#endif

// Marks a kernel that is already vectorised. Intel's compiler otherwise spends long on vectorising across work-items.
#if STEP == 1
#define VECTORISED
#else
#define VECTORISED __attribute__((vec_type_hint(char16)))
#endif

#define SOFT(value) ((soft)((char)(value)))
#define MAGNITUDE(value) ((magnitude)((uchar)(value)))

#if STEP == 1
INLINE bool any_set(soft flags) { return flags != 0; }
INLINE soft first_lanes(uint count) { return count > 0 ? -1 : 0; }
#else
#if STEP == 16
#define OCTETS 2
#elif STEP == 32
#define OCTETS 4
#else
#define OCTETS 8
#endif

// An octet is a run of eight lanes, which is one word.
typedef union {
    soft all;
    char lane[STEP];
    ulong word[OCTETS];
    JOIN(ulong, OCTETS) words;
} SoftLanes;

INLINE bool any_set(soft flags) {
    const SoftLanes lanes = {flags};
    ulong all = 0;
    unrolled_for (int i = 0; i < OCTETS; ++i) {
        all |= lanes.word[i];
    }
    return all != 0;
}

INLINE magnitude lane_numbers(void) {
    SoftLanes numbers;
    unrolled_for (int lane = 0; lane < STEP; ++lane) {
        numbers.lane[lane] = (char)lane;
    }
    return as_magnitude(numbers.all);
}

// Returns flags that are set in the first `count` lanes.
INLINE soft first_lanes(uint count) { return lane_numbers() < MAGNITUDE(min(count, (uint)STEP)); }

// Returns the OR of each octet's lanes, in the lowest byte of the octet's word.
INLINE SoftLanes or_of_octets(soft values) {
    SoftLanes lanes = {values};
    lanes.words |= lanes.words >> 32;
    lanes.words |= lanes.words >> 16;
    lanes.words |= lanes.words >> 8;
    return lanes;
}

// Stores one byte for each octet: the OR of the octet's lanes.
INLINE void store_octets(global uchar* to, soft values) {
    JOIN(vstore, OCTETS)(JOIN(convert_uchar, OCTETS)(or_of_octets(values).words), 0, to);
}
#endif
