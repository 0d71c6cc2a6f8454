// Saturating arithmetic on `soft`: one soft bit in `group` kernels, and a vector of STEP of them in `lanes` kernels.
// Expects: WIDTH (1, or the bytes in the device's vectors). STEP divides it.
#include "common/prelude.cl"

#ifndef WIDTH
#error "bytes.cl needs WIDTH"
#endif

#if WIDTH == 1
#define STEP 1
typedef int soft;
typedef int strength;
#define LOAD_SOFT(address) ((soft) * (address))
#define STORE_SOFT(address, value) (*(address) = (char)(value))
INLINE soft plus(soft a, soft b) { return clamp(a + b, -128, 127); }
INLINE soft minus(soft a, soft b) { return clamp(a - b, -128, 127); }
INLINE strength strength_of(soft a) { return (int)abs(a); }
INLINE soft as_soft(strength a) { return a; }
#define LESSER min
#define GREATER max

// OpenCL's own vectors end at 16 bytes, and PoCL makes many instructions of their add_sat.
#elif CPU_TARGET && HAS_BUILTIN(__builtin_elementwise_add_sat)
#define STEP WIDTH
typedef char soft __attribute__((ext_vector_type(STEP)));
typedef uchar strength __attribute__((ext_vector_type(STEP)));
typedef soft __attribute__((aligned(1))) unaligned_soft;
#define LOAD_SOFT(address) (*(global const unaligned_soft*)(address))
#define STORE_SOFT(address, value) (*(global unaligned_soft*)(address) = (value))
INLINE soft plus(soft a, soft b) { return __builtin_elementwise_add_sat(a, b); }
INLINE soft minus(soft a, soft b) { return __builtin_elementwise_sub_sat(a, b); }
INLINE strength strength_of(soft a) { return __builtin_astype(__builtin_elementwise_abs(a), strength); }
INLINE soft as_soft(strength a) { return __builtin_astype(a, soft); }
#define LESSER __builtin_elementwise_min
#define GREATER __builtin_elementwise_max

#else
#define STEP 16
typedef char16 soft;
typedef uchar16 strength;
#define LOAD_SOFT(address) vload16(0, address)
#define STORE_SOFT(address, value) vstore16(value, 0, address)
INLINE soft plus(soft a, soft b) { return add_sat(a, b); }
INLINE soft minus(soft a, soft b) { return sub_sat(a, b); }
INLINE strength strength_of(soft a) { return abs(a); }
INLINE soft as_soft(strength a) { return as_char16(a); }
#define LESSER min
#define GREATER max
#endif

#define SOFT(value) ((soft)((char)(value)))
#define STRENGTH(value) ((strength)((uchar)(value)))

#if STEP == 1
INLINE bool any_set(soft flags) { return flags != 0; }
#else
typedef union {
    soft all;
    char lane[STEP];
    ulong word[STEP / 8];
} SoftLanes;

INLINE bool any_set(soft flags) {
    const SoftLanes lanes = {flags};
    ulong all = 0;
    unrolled_for (int i = 0; i < STEP / 8; ++i) {
        all |= lanes.word[i];
    }
    return all != 0;
}
#endif
