// Compiles the native loops for each instruction set, through Highway, which includes this file once for each set.
#include "native/loops.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numbers>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#define LOOPS_FILE "native/loops.cpp"
#include "native/each_set-inl.hpp"
// each_set-inl.hpp must come first.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace clsignal::native::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#include "native/vectors-inl.hpp"
// The loops use the vectors.
#include "native/elementwise-inl.hpp"
#include "native/fft-inl.hpp"
#include "native/filter-inl.hpp"
// The dot products use the sums of filter-inl.hpp.
#include "native/dots-inl.hpp"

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

// FFTs that are too short for any vector use the set of one lane.
template <class T>
constexpr Loops<T> own_loops = loops_for<T, LANES_OF(T)>(Radices());

}  // namespace clsignal::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clsignal::native {
namespace {

template <class T>
std::vector<Loops<T>> supported_sets() {
    std::vector<Loops<T>> sets;
    for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSSE3, HWY_NEON}) {
        const Loops<T>* loops = FOR_TARGET(target, own_loops<T>);
        if (loops != nullptr && (hwy::SupportedTargets() & target) != 0) {
            sets.push_back(*loops);
            sets.back().name = target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target);
            sets.back().target = target;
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
