// Compiles the loop of ratio_loops.hpp for each instruction set.
#include "native/ratio_loops.hpp"

#include "native/samples.hpp"

#define LOOPS_FILE "native/ratio_loops.cpp"
#include "native/each_set-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace clsignal::native::HWY_NAMESPACE {
namespace ratio {

#include "native/vectors-inl.hpp"

// Returns the lane-wise sum of one output's products, over the vectors that are `stride` scalars apart.
template <class V, std::size_t Degree, class T = typename V::scalar>
INLINE typename V::real weighted_window(const T* window, const T* coefficients, T offset, std::size_t length,
                                        std::size_t stride) {
    auto sum = V::splat(0);
    for (std::size_t i = 0; i < length; i += stride) {
        auto weights = V::load(coefficients + Degree * length + i);
        unrolled_for (std::size_t power = Degree; power > 0; --power) {
            weights = weights * offset + V::load(coefficients + (power - 1) * length + i);
        }
        sum += weights * V::load(window + i);
    }
    return sum;
}

// Sums each of `Count` vectors across its lanes, part by part, and packs the sums into one vector.
template <class V, std::size_t Parts, std::size_t Count>
INLINE typename V::real packed_sums(const typename V::real* sums) {
    if constexpr (Count == 1) {
        return sums[0];
    } else {
        const auto first = packed_sums<V, Parts, Count / 2>(sums);
        const auto second = packed_sums<V, Parts, Count / 2>(sums + Count / 2);
        return V::template unzip<Parts, V::lanes, 0>(first, second) +
               V::template unzip<Parts, V::lanes, 1>(first, second);
    }
}

template <class V, std::size_t Parts, std::size_t Degree, class T = typename V::scalar>
void interpolate_parts(const Interpolation<T>& outputs, const T* window, T* to) {
    constexpr std::size_t group = std::max<std::size_t>(1, V::lanes / Parts);
    constexpr std::size_t passes = V::lanes < Parts ? Parts : 1;
    const auto [table, length, parts, degree, phase_bits, first_fraction, step_frames, step_fraction, count] = outputs;
    std::uint64_t fraction = first_fraction;
    typename V::real sums[group * passes] = {};
    for (std::size_t done = 0; done < count; done += group) {
        const std::size_t present = std::min(group, count - done);
        for (std::size_t i = 0; i < present; ++i) {
            const T* coefficients = table + (fraction >> (64 - phase_bits)) * (Degree + 1) * length;
            const T offset = static_cast<T>(static_cast<std::int64_t>(fraction << phase_bits >> 1U)) * T{0x1p-63};
            unrolled_for (std::size_t pass = 0; pass < passes; ++pass) {
                sums[i + pass] =
                    weighted_window<V, Degree>(window + pass, coefficients, offset, length, V::lanes * passes);
            }
            fraction += step_fraction;
            window += (step_frames + (fraction < step_fraction ? 1 : 0)) * Parts;
        }
        sums[0] = packed_sums<V, Parts, group>(sums);
        if (present == group) {
            std::memcpy(to + done * Parts, sums, group * Parts * sizeof(T));
        } else {
            std::memcpy(to + done * Parts, sums, present * Parts * sizeof(T));
        }
    }
}

template <class V, class T = typename V::scalar>
void interpolate(const Interpolation<T>& outputs, const T* window, T* to) {
    const auto quadratic = outputs.parts == 1 ? interpolate_parts<V, 1, 2> : interpolate_parts<V, 2, 2>;
    const auto cubic = outputs.parts == 1 ? interpolate_parts<V, 1, 3> : interpolate_parts<V, 2, 3>;
    (outputs.degree == 2 ? quadratic : cubic)(outputs, window, to);
}

}  // namespace ratio

template <class T>
constexpr RatioLoops<T> own_ratio_loops{LANES_OF(T), ratio::interpolate<ratio::Simd<T, LANES_OF(T)>>};

}  // namespace clsignal::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clsignal::native {

template <class T>
const RatioLoops<T>& ratio_loops(const runtime::DeviceFacts& facts) {
    return *FOR_TARGET(widest_loops<T>(facts).target, own_ratio_loops<T>);
}

template const RatioLoops<float>& ratio_loops(const runtime::DeviceFacts&);
template const RatioLoops<double>& ratio_loops(const runtime::DeviceFacts&);

}  // namespace clsignal::native
#endif
