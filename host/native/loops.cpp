// Compiles the native loops for each instruction set, through Highway, which includes this file once for each set.
#include "native/loops.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numbers>
#include <type_traits>
#include <utility>
#include <vector>

#include "native/lane_patterns.hpp"

// One set is compiled for each vector width. Vectors whose width is unknown at compile time cannot be struct members.
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSSE3 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "native/loops.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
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

HWY_BEFORE_NAMESPACE();
namespace clsignal::native::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#include "native/vectors-inl.hpp"
// The loops use the vectors.
#include "native/elementwise-inl.hpp"
#include "native/fft-inl.hpp"
#include "native/filter-inl.hpp"

template <class T, std::size_t Lanes, std::size_t... Radix>
constexpr Loops<T> loops_for(std::index_sequence<Radix...> /*radices*/) {
    using V = Simd<T, Lanes>;
    Loops<T> loops{.lanes = Lanes,
                   .load_column = load_column<V>,
                   .narrow_rows = narrow_rows<V>,
                   .postprocess_real = postprocess_real<V>,
                   .filter = filter<V>,
                   .dots = dots<V>,
                   .sum_products = sum_products<V>,
                   .add_complex_products = add_complex_products<V>,
                   .convert = convert<T>,
                   .multiply = multiply<V>,
                   .multiply_complex = multiply_complex<V>,
                   .add_times_i = add_times_i<V>,
                   .mix = mix<V>,
                   .detect = detect<V>,
                   .decibels = decibels<V>,
                   .accumulate = accumulate<V>};
    ((loops.head[Radix] = Passes<V, Radix>::template head<1>), ...);
    if constexpr (Lanes > 1) {
        loops.paired_head = Passes<V, Lanes / 2>::template head<2>;
    }
    ((loops.split[Radix] = Passes<V, Radix>::split), ...);
    ((loops.last[Radix] = Passes<V, Radix>::last), ...);
    return loops;
}

// The set without SIMD instructions has one lane. FFTs that are too short for any vector use that set too.
template <class T>
constexpr Loops<T> own_loops =
    loops_for<T, (HWY_TARGET & (HWY_EMU128 | HWY_SCALAR)) != 0 ? 1 : HWY_MAX_BYTES / sizeof(T)>(Radices());

}  // namespace clsignal::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clsignal::native {
namespace {

template <class T>
std::vector<Loops<T>> supported_sets() {
    const std::array<std::pair<std::int64_t, const Loops<T>*>, 4> compiled{{{HWY_AVX3, HWY_CHOOSE_AVX3(own_loops<T>)},
                                                                            {HWY_AVX2, HWY_CHOOSE_AVX2(own_loops<T>)},
                                                                            {HWY_SSSE3, HWY_CHOOSE_SSSE3(own_loops<T>)},
                                                                            {HWY_NEON, HWY_CHOOSE_NEON(own_loops<T>)}}};
    std::vector<Loops<T>> sets;
    for (const auto& [target, loops] : compiled) {
        if (loops != nullptr && (hwy::SupportedTargets() & target) != 0) {
            sets.push_back(*loops);
            sets.back().name = target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target);
        }
    }
    sets.push_back(*HWY_CHOOSE_FALLBACK(own_loops<T>));
    sets.back().name = "scalar code";
    return sets;
}

}  // namespace

template <class T>
std::span<const Loops<T>> instruction_sets(std::size_t vector_bytes) {
    static const std::vector<Loops<T>> sets = supported_sets<T>();
    const auto widest = std::ranges::find_if(
        sets, [&](const Loops<T>& loops) { return loops.lanes == 1 || loops.lanes * sizeof(T) <= vector_bytes; });
    return {widest, sets.end()};
}

template std::span<const Loops<float>> instruction_sets(std::size_t);
template std::span<const Loops<double>> instruction_sets(std::size_t);

}  // namespace clsignal::native
#endif
