// Compiles the loops of the spectra for each instruction set. spectrum_loops.hpp describes each loop.
#include "native/spectrum_loops.hpp"

#include "native/samples.hpp"

#define LOOPS_FILE "native/spectrum_loops.cpp"
#include "native/each_set-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace clsignal::native::HWY_NAMESPACE::spectra {

#include "native/vectors-inl.hpp"

// The arithmetic is that of cl/spectrum/segments.cl. Lane l holds part l % parts, so V needs at least two lanes.
template <class V, class T = typename V::scalar>
void remove_trend(const T* from, std::size_t count, std::size_t parts, bool is_linear, T* to) {
    constexpr std::size_t partial_sum = 256 * V::lanes;
    const std::size_t scalars = count * parts;
    const std::size_t whole = scalars - scalars % V::lanes;
    const std::size_t shift = parts - 1;
    const auto size = static_cast<T>(count);
    const auto time_at = [=](std::size_t i) { return static_cast<T>(static_cast<int>(i >> shift)) - (size - 1) / 2; };
    typename V::real pivot{};
    typename V::real lane_times{};
    for (std::size_t lane = 0; lane < V::lanes; ++lane) {
        pivot[lane] = from[lane & shift];
        lane_times[lane] = static_cast<T>(static_cast<int>(lane >> shift));
    }

    std::array<T, 2> sums{};
    std::array<T, 2> moments{};
    for (std::size_t start = 0; start < whole; start += partial_sum) {
        typename V::real sum{};
        typename V::real moment{};
        for (std::size_t i = start; i < std::min(start + partial_sum, whole); i += V::lanes) {
            const auto offsets = V::load(from + i) - pivot;
            sum += offsets;
            moment += offsets * (lane_times + time_at(i));
        }
        for (std::size_t lane = 0; lane < V::lanes; ++lane) {
            sums[lane & shift] += sum[lane];
            moments[lane & shift] += moment[lane];
        }
    }
    for (std::size_t i = whole; i < scalars; ++i) {
        sums[i & shift] += from[i] - from[i & shift];
        moments[i & shift] += (from[i] - from[i & shift]) * time_at(i);
    }

    const T slope_scale = is_linear && count > 1 ? 12 / (size * (size * size - 1)) : 0;
    typename V::real level{};
    typename V::real slope{};
    for (std::size_t lane = 0; lane < V::lanes; ++lane) {
        level[lane] = sums[lane & shift];
        slope[lane] = moments[lane & shift];
    }
    level /= size;
    slope *= slope_scale;
    for (std::size_t i = 0; i < whole; i += V::lanes) {
        V::store(to + i, V::load(from + i) - pivot - level - slope * (lane_times + time_at(i)));
    }
    for (std::size_t i = whole; i < scalars; ++i) {
        to[i] = from[i] - pivot[i & shift] - level[i & shift] - slope[i & shift] * time_at(i);
    }
}

struct MultiplyAdd {
    template <class V, class T>
    INLINE void at(std::size_t i, const T* a, const T* b, const T* c, T* to) {
        V::store(to + i, V::load(a + i) * V::load(b + i) + V::load(c + i));
    }
};

template <class V, class T = typename V::scalar>
void multiply_add(const T* a, const T* b, const T* c, std::size_t scalars, T* to) {
    V::template for_each<MultiplyAdd>(scalars, a, b, c, to);
}

// A power is real, but fused multiply-adds leave a rounding error in its imaginary part.
struct Correlate {
    template <class V, class T>
    INLINE void at(std::size_t point, const T* a, const T* b, std::size_t rows, std::size_t points, T* to) {
        auto sum = V::zero();
        for (std::size_t i = 2 * point; i < 2 * rows * points; i += 2 * points) {
            sum = V::add(sum, V::mul(V::conjugate(V::load_points(a + i)), V::load_points(b + i)));
        }
        V::store_points(to + 2 * point, V::make_cplx(sum.re, a == b ? V::splat(0) : sum.im));
    }
};

template <class V, class T = typename V::scalar>
void correlate(const T* a, const T* b, std::size_t rows, std::size_t points, T* to) {
    V::template for_each<Correlate>(points, a, b, rows, points, to);
}

template <class T, std::size_t Lanes>
constexpr SpectrumLoops<T> loops_for{remove_trend<Simd<T, std::max<std::size_t>(2, Lanes)>>,
                                     multiply_add<Simd<T, Lanes>>, correlate<Simd<T, Lanes>>};

}  // namespace clsignal::native::HWY_NAMESPACE::spectra

namespace clsignal::native::HWY_NAMESPACE {

template <class T>
constexpr SpectrumLoops<T> own_spectrum_loops = spectra::loops_for<T, LANES_OF(T)>;

}  // namespace clsignal::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clsignal::native {

template <class T>
const SpectrumLoops<T>& spectrum_loops(const runtime::DeviceFacts& facts) {
    return *FOR_TARGET(widest_loops<T>(facts).target, own_spectrum_loops<T>);
}

template const SpectrumLoops<float>& spectrum_loops(const runtime::DeviceFacts&);
template const SpectrumLoops<double>& spectrum_loops(const runtime::DeviceFacts&);

}  // namespace clsignal::native
#endif
