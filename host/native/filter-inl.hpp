// The native loops of filters. loops.hpp describes each loop.

// GCC would otherwise repeat an unaligned load in each multiply-add.
template <class V>
INLINE typename V::real in_register(typename V::real samples) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && defined(__OPTIMIZE__) && !defined(__clang__)
    asm("" : "+v"(samples));
#endif
    return samples;
}

// A direct-form FIR filter, as in cl/fir/lanes_direct.cl. Lanes run along time, and complex samples stay interleaved.
// A strip is `Sums` vectors of output.
// Taps that are a vector's frames apart multiply the same input vector, for neighbouring output vectors.
// Several such taps are therefore held in registers, and each input vector is loaded once for all of them.
template <class V, std::size_t Parts, std::size_t Sums>
struct Strip {
    using T = typename V::scalar;
    using real = typename V::real;

    static constexpr std::size_t frames_per_vector = std::max<std::size_t>(1, V::lanes / Parts);
    static constexpr std::size_t most_depth = V::lanes >= Parts && Sums > 1 ? 4 : 1;

    // For each t from `begin` up to `end`, adds the products of the `Depth` taps t, t + frames_per_vector and so on.
    template <std::size_t Depth>
    INLINE void add_taps(real* sums, const T* window, const T* taps, std::size_t begin, std::size_t end) {
        for (std::size_t t = begin; t < end; ++t) {
            real held[Depth];
            unrolled_for (std::size_t i = 0; i < Depth; ++i) {
                held[i] = V::splat(taps[t + i * frames_per_vector]);
            }
            unrolled_for (std::size_t v = 0; v < Sums + Depth - 1; ++v) {
                const real samples = in_register<V>(V::load(window + t * Parts + v * V::lanes));
                unrolled_for (std::size_t i = 0; i < Depth; ++i) {
                    if (v >= i && v - i < Sums) {
                        sums[v - i] += held[i] * samples;
                    }
                }
            }
        }
    }

    // Adds the taps from `first` on, which are too few for a round of the full depth.
    // The first taps of a vector's frames are one deeper than the others.
    template <std::size_t Depth>
    INLINE void add_last_taps(real* sums, const T* window, std::span<const T> taps, std::size_t first) {
        if constexpr (Depth > 0) {
            const std::size_t rest = taps.size() - first;
            const std::size_t deeper = first + rest % frames_per_vector;
            const std::size_t depth = rest / frames_per_vector;
            if (depth == Depth || depth + 1 == Depth) {
                add_taps<Depth>(sums, window, taps.data(), depth == Depth ? deeper : first,
                                depth == Depth ? first + frames_per_vector : deeper);
            }
            add_last_taps<Depth - 1>(sums, window, taps, first);
        }
    }

    INLINE void filter(const T* window, std::span<const T> taps, bool add, T* to) {
        constexpr std::size_t round_taps = most_depth * frames_per_vector;
        real sums[Sums];
        unrolled_for (std::size_t s = 0; s < Sums; ++s) {
            sums[s] = V::splat(0);
        }
        const std::size_t whole = taps.size() - taps.size() % round_taps;
        for (std::size_t t = 0; t < whole; t += round_taps) {
            add_taps<most_depth>(sums, window, taps.data(), t, t + frames_per_vector);
        }
        add_last_taps<most_depth>(sums, window, taps, whole);
        unrolled_for (std::size_t s = 0; s < Sums; ++s) {
            V::store(to + s * V::lanes, add ? sums[s] + V::load(to + s * V::lanes) : sums[s]);
        }
    }

    /// Filters whole strips from scalar `done` on, and returns the scalars that are then done.
    INLINE std::size_t filter_from(std::size_t done, const T* window, std::span<const T> taps, bool add,
                                   std::size_t scalars, T* to) {
        for (; done + Sums * V::lanes <= scalars; done += Sums * V::lanes) {
            filter(window + done, taps, add, to + done);
        }
        return done;
    }
};

template <class V, std::size_t Parts, class T = typename V::scalar>
void filter_parts(const T* window, std::span<const T> taps, bool add, std::size_t scalars, T* to) {
    // 64-byte vectors come with 32 registers. The other instruction sets have at least 16.
    constexpr std::size_t sums = V::lanes * sizeof(T) == 64 ? 16 : 8;
    std::size_t done = Strip<V, Parts, sums>::filter_from(0, window, taps, add, scalars, to);
    done = Strip<V, Parts, 4>::filter_from(done, window, taps, add, scalars, to);
    done = Strip<V, Parts, 1>::filter_from(done, window, taps, add, scalars, to);
    if (done < scalars && scalars >= V::lanes && !add) {
        // The last vector overlaps the vector before.
        done = Strip<V, Parts, 1>::filter_from(scalars - V::lanes, window, taps, add, scalars, to);
    }
    Strip<typename V::Single, Parts, 1>::filter_from(done, window, taps, add, scalars, to);
}

template <class V, class T = typename V::scalar>
void filter(const T* window, std::size_t parts, std::span<const T> taps, bool add, std::size_t scalars, T* to) {
    if (parts == 1) {
        filter_parts<V, 1>(window, taps, add, scalars, to);
    } else {
        filter_parts<V, 2>(window, taps, add, scalars, to);
    }
}

// Returns the lane-wise sum of the products of `count` vectors, which are `step` scalars apart.
// Rounding error grows with the length of a running sum, so a long sum is split into partial sums.
template <class V, class T = typename V::scalar>
INLINE typename V::real sum_of_products(const T* a, const T* b, std::size_t count, std::size_t step) {
    constexpr std::size_t chains = 4;
    constexpr std::size_t partial_sum = 256 * chains;
    auto total = V::splat(0);
    while (count >= chains) {
        typename V::real sums[chains] = {};
        for (std::size_t i = 0; i < partial_sum && count >= chains; i += chains, count -= chains) {
            unrolled_for (std::size_t chain = 0; chain < chains; ++chain) {
                sums[chain] += V::load(a + chain * step) * V::load(b + chain * step);
            }
            a += chains * step;
            b += chains * step;
        }
        total += (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    for (; count > 0; --count, a += step, b += step) {
        total += V::load(a) * V::load(b);
    }
    return total;
}

struct SumProducts {
    template <class V, class T>
    INLINE void at(std::size_t column, const T* a, const T* b, std::size_t rows, std::size_t width, T* to) {
        V::store(to + column, sum_of_products<V>(a + column, b + column, rows, width));
    }
};

template <class V, class T = typename V::scalar>
void sum_products(const T* a, const T* b, std::size_t rows, std::size_t width, T* to) {
    V::template for_each<SumProducts>(width, a, b, rows, width, to);
}

// A few rows are summed at a time, so that the processor's prefetcher can follow each of them.
template <class V, class T = typename V::scalar>
void add_complex_products(const T* a, const T* b, std::size_t rows, std::size_t width, T* to) {
    constexpr std::size_t rows_together = 4;
    for (std::size_t first = 0; first < rows; first += rows_together) {
        const std::size_t end = std::min(rows, first + rows_together);
        for (std::size_t column = 0; column < width; column += V::lanes) {
            auto sum = V::zero();
            for (std::size_t row = first; row < end; ++row) {
                const std::size_t at = 2 * (row * width + column);
                sum = V::add(sum, V::mul(V::load_points(a + at), V::load_points(b + at)));
            }
            V::store_points(to + 2 * column, V::add(sum, V::load_points(to + 2 * column)));
        }
    }
}
