// The start of every *loops.cpp file, which Highway compiles once for each instruction set.
// The file must first define LOOPS_FILE as its own path. Each set includes this file again, so it has no include guard.
#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>
#include <utility>

#include "native/lane_patterns.hpp"

// One set is compiled for each vector width. Vectors whose width is unknown at compile time cannot be struct members.
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSSE3 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE LOOPS_FILE
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

// What the files in cl/ expect of OpenCL C and of cl/common/prelude.cl.
#if defined(__OPTIMIZE__)
#define INLINE static inline __attribute__((always_inline))
#define unrolled_for _Pragma("GCC unroll 32") for
#else
#define INLINE static inline
#define unrolled_for for
#endif
#define LITERAL(digits) static_cast<scalar>(digits)

// The lanes of T in the set that is being compiled. The set without SIMD instructions has one lane.
#define LANES_OF(T) ((HWY_TARGET & (HWY_EMU128 | HWY_SCALAR)) != 0 ? 1 : HWY_MAX_BYTES / sizeof(T))

// The address of the variable `name`, as it was compiled for the instruction set `target`.
#define FOR_TARGET(target, name)                      \
    ((target) == HWY_AVX3    ? HWY_CHOOSE_AVX3(name)  \
     : (target) == HWY_AVX2  ? HWY_CHOOSE_AVX2(name)  \
     : (target) == HWY_SSSE3 ? HWY_CHOOSE_SSSE3(name) \
     : (target) == HWY_NEON  ? HWY_CHOOSE_NEON(name)  \
                             : HWY_CHOOSE_FALLBACK(name))
