#include "native/step_loops.hpp"

#define LOOPS_FILE "native/step_loops.cpp"
#include "native/each_set-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace clsignal::native::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#include "native/vectors-inl.hpp"

template <class V>
struct Discriminator {
    using scalar = typename V::scalar;
    using real = typename V::real;
    using cplx = typename V::cplx;

    INLINE real splat(scalar value) { return V::splat(value); }
    INLINE cplx mul(cplx a, cplx b) { return V::mul(a, b); }
    INLINE cplx conjugate(cplx a) { return V::conjugate(a); }

#include "pipeline/phase_advance.cl"

    // Unlike V::load_points(), this keeps the points in their order.
    INLINE cplx load_in_order(const scalar* from) {
        const real first = V::load(from);
        const real second = V::load(from + V::lanes);
        return {V::template unzip<1, V::lanes, 0>(first, second), V::template unzip<1, V::lanes, 1>(first, second)};
    }
};

struct PhaseAdvances {
    template <class V, class T>
    INLINE void at(std::size_t i, const T* from, const T* previous, T scale, T* to) {
        using D = Discriminator<V>;
        V::store(to + i, scale * D::phase_advance(D::load_in_order(from + 2 * i), D::load_in_order(previous + 2 * i)));
    }
};

template <class V, class T = typename V::scalar>
void phase_advances(const T* from, const T* previous, T scale, std::size_t points, T* to) {
    V::template for_each<PhaseAdvances>(points, from, previous, scale, to);
}

struct Gains {
    template <class V, class T>
    INLINE void at(std::size_t i, T level, T max_gain, T* powers) {
        const hn::CappedTag<T, V::lanes> tag;
        const auto gain = hn::Div(hn::Set(tag, level), hn::Sqrt(hn::Abs(hn::LoadU(tag, powers + i))));
        const auto limit = hn::Set(tag, max_gain);
        hn::StoreU(hn::IfThenElse(hn::Gt(gain, limit), limit, gain), tag, powers + i);
    }
};

template <class V, class T = typename V::scalar>
void gains(T level, T max_gain, std::size_t count, T* powers) {
    V::template for_each<Gains>(count, level, max_gain, powers);
}

template <class T>
constexpr StepLoops<T> own_step_loops{phase_advances<Simd<T, LANES_OF(T)>>, gains<Simd<T, LANES_OF(T)>>};

}  // namespace clsignal::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clsignal::native {

template <class T>
const StepLoops<T>& step_loops(const Loops<T>& set) {
    return *FOR_TARGET(set.target, own_step_loops<T>);
}

template const StepLoops<float>& step_loops(const Loops<float>&);
template const StepLoops<double>& step_loops(const Loops<double>&);

}  // namespace clsignal::native
#endif
