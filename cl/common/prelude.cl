// Compiler extensions beyond OpenCL C 1.2, each with a portable fallback.
// Expects: PLAIN_OPENCL (1 forces the fallbacks).
#ifndef PLAIN_OPENCL
#error "prelude.cl needs PLAIN_OPENCL"
#endif

// Conditions on the defines are constant by design, and Oclgrind prints warnings whatever the build options say.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#endif

#if defined(__clang__) && defined(__has_builtin) && !PLAIN_OPENCL
#define CLANG_EXTENSIONS 1
#define HAS_BUILTIN(name) __has_builtin(name)
#else
#define CLANG_EXTENSIONS 0
#define HAS_BUILTIN(name) 0
#endif

// Helpers take radices and strides as arguments, and inlining turns those arguments into constants.
// Only a kernel's own arguments are `restrict`: a helper's would inline to an intrinsic that Oclgrind cannot run.
#if CLANG_EXTENSIONS
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif

// Some GPU drivers have an old fork of Clang, which may ignore Clang's own loop pragmas but knows `unroll`.
#if CLANG_EXTENSIONS && __clang_major__ >= 9
#define CLANG_LOOP_PRAGMAS 1
#else
#define CLANG_LOOP_PRAGMAS 0
#endif

// Unrolling moves private arrays into registers.
// The unrolling must be "full": LLVM 15 otherwise unrolls partly, and the remainder loop keeps the arrays in memory.
#if CLANG_LOOP_PRAGMAS
#define unrolled_for _Pragma("clang loop unroll(full)") for
// For a short loop whose speed would otherwise depend on where its code falls within a cache line.
#define twice_unrolled_for _Pragma("clang loop unroll_count(2)") for
#else
#define unrolled_for _Pragma("unroll") for
#define twice_unrolled_for for
#endif

// Only a program that is compiled directly for a CPU can use the CPU's cache instructions.
#if defined(__x86_64__) || defined(__aarch64__)
#define CPU_TARGET 1
#else
#define CPU_TARGET 0
#endif

#define CACHE_LINE 64

// Starts to fetch a cache line. The address need not be valid.
#if CPU_TARGET && HAS_BUILTIN(__builtin_prefetch)
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address), 0, 2)
#else
#define PREFETCH(address) (void)(address)
#endif

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
// Loads and stores of a vector at an address that is aligned only for the vector's elements.
#if CLANG_EXTENSIONS && CPU_TARGET
#define DEFINE_UNALIGNED(name, element, width) \
    typedef JOIN(element, width) __attribute__((aligned(sizeof(element)))) name
#define LOAD_UNALIGNED(name, width, address) (*(global const name*)(address))
#define STORE_UNALIGNED(name, width, address, value) (*(global name*)(address) = (value))
#else
#define DEFINE_UNALIGNED(name, element, width) typedef JOIN(element, width) __attribute__((unused)) name
#define LOAD_UNALIGNED(name, width, address) JOIN(vload, width)(0, address)
#define STORE_UNALIGNED(name, width, address, value) JOIN(vstore, width)(value, 0, address)
#endif

// Selects lanes from two vectors. `list` names a macro that holds the lane numbers.
#if CPU_TARGET && HAS_BUILTIN(__builtin_shufflevector)
#define SHUFFLE(a, b, list) __builtin_shufflevector(a, b, list)
#else
#define SHUFFLE(a, b, list) shuffle2(a, b, (LANE_NUMBERS)(list))
#endif

#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))
