// The vectors of the native loops, with the complex arithmetic of cl/common/complex.cl.
// A *loops.cpp file includes its -inl.hpp files once for each instruction set, so these files have no include guards.

/// The compiler's vector types have the operators that OpenCL C's have, which the butterflies are written with.
template <class T, std::size_t Lanes>
struct VectorOf {
    typedef T type __attribute__((vector_size(Lanes * sizeof(T))));
};

template <class T>
struct VectorOf<T, 1> {
    using type = T;
};

/// SIMD vectors of `Lanes` scalars.
template <class T, std::size_t Lanes>
struct Simd {
    using scalar = T;
    using real = typename VectorOf<T, Lanes>::type;
    struct cplx {
        real re, im;
    };
    using Single = Simd<T, 1>;

    static constexpr std::size_t lanes = Lanes;
    /// The lanes in 16 bytes. Shuffles within such a block are the cheapest.
    static constexpr std::size_t block = std::min(Lanes, 16 / sizeof(T));

    // Subtracting zero changes no value, not even minus zero.
    INLINE real splat(scalar value) { return value - real{}; }

#include "common/complex.cl"

    INLINE real load(const T* from) {
        real value;
        std::memcpy(&value, from, sizeof value);
        return value;
    }

    INLINE void store(T* to, real value) { std::memcpy(to, &value, sizeof value); }

    /// Lane l of the result is lane pattern(l) of `a` followed by `b`. Highway 1.0 has no shuffle of two vectors.
    template <auto Pattern, std::size_t... Lane>
    INLINE real shuffled(real a, real b, std::index_sequence<Lane...> /*lanes*/) {
        if constexpr (Lanes == 1) {
            return Pattern(0) == 0 ? a : b;
        } else {
#if defined(__clang__)
            return __builtin_shufflevector(a, b, Pattern(Lane)...);
#else
            return __builtin_shuffle(a, b, decltype(a < b){Pattern(Lane)...});
#endif
        }
    }

    template <auto Pattern>
    INLINE real shuffled(real a, real b) {
        return shuffled<Pattern>(a, b, std::make_index_sequence<Lanes>());
    }

    /// Within each `Span` lanes, takes the even (`Odd` 0) or the odd groups of `Group` lanes of `a`, and then of `b`.
    template <std::size_t Group, std::size_t Span, std::size_t Odd>
    INLINE real unzip(real a, real b) {
        return shuffled<&unzipped_lane<Lanes, Group, Span, Odd>>(a, b);
    }

    INLINE real reversed(real a) { return shuffled<&reversed_lane<Lanes>>(a, a); }

    /// Loads `Lanes` interleaved points, in the order of point_in_lane().
    /// The upper half of the points starts `upper_half` scalars after the lower half.
    INLINE cplx load_points(const T* from, std::size_t upper_half = Lanes) {
        const real first = load(from);
        const real second = load(from + upper_half);
        return make_cplx(unzip<1, block, 0>(first, second), unzip<1, block, 1>(first, second));
    }

    INLINE void store_points(T* to, cplx points, std::size_t upper_half = Lanes) {
        store(to, shuffled<&zipped_lane<Lanes, block, 0>>(points.re, points.im));
        store(to + upper_half, shuffled<&zipped_lane<Lanes, block, 1>>(points.re, points.im));
    }

    /// A row is a vector of real parts, and then a vector of imaginary parts.
    INLINE cplx load_row(const T* from) { return make_cplx(load(from), load(from + Lanes)); }

    INLINE void store_row(T* to, cplx points) {
        store(to, points.re);
        store(to + Lanes, points.im);
    }

    /// Transposes matrices of `Count` by `Count` groups of lanes. The rows are `Step` vectors apart.
    template <std::size_t Group, std::size_t Count, std::size_t Step>
    INLINE void transpose_groups(real* rows) {
        unrolled_for (std::size_t done = 1; done < Count; done *= 2) {
            real next[Count];
            unrolled_for (std::size_t i = 0; i < Count / 2; ++i) {
                const real even_row = rows[2 * i * Step];
                const real odd_row = rows[(2 * i + 1) * Step];
                next[i] = unzip<Group, Group * Count, 0>(even_row, odd_row);
                next[i + Count / 2] = unzip<Group, Group * Count, 1>(even_row, odd_row);
            }
            unrolled_for (std::size_t i = 0; i < Count; ++i) {
                rows[i * Step] = next[i];
            }
        }
    }

    /// Transposes `Matrices` square matrices, of which each has an equal share of every block.
    /// The lanes within the blocks are transposed first, and then the blocks themselves.
    template <std::size_t Matrices>
    INLINE void transpose(real* rows) {
        constexpr std::size_t share = block / Matrices;
        unrolled_for (std::size_t first = 0; first < Lanes / Matrices; first += share) {
            transpose_groups<1, share, 1>(rows + first);
        }
        unrolled_for (std::size_t first = 0; first < share; ++first) {
            transpose_groups<block, Lanes / block, share>(rows + first);
        }
    }

    /// Calls Body::at<V>(i, arguments...) on whole vectors of `count` elements, and then on the remaining elements.
    template <class Body, class... Arguments>
    INLINE void for_each(std::size_t count, Arguments... arguments) {
        std::size_t i = 0;
        for (; i + Lanes <= count; i += Lanes) {
            Body::template at<Simd>(i, arguments...);
        }
        for (; i < count; ++i) {
            Body::template at<Single>(i, arguments...);
        }
    }
};
