// The native loop of polyphase filters, which computes only the outputs that are kept. loops.hpp describes the loop.
// Each output is a dot product. The products are summed lane by lane, and then across the lanes.

// The outputs whose lane-wise sums make one vector of results.
template <class V, std::size_t Parts>
constexpr std::size_t outputs_per_vector = std::max<std::size_t>(1, V::lanes / Parts);

// Sums each of one vector's worth of outputs across its lanes. The results replace `sums[0]`.
template <class V, std::size_t Parts>
INLINE void sum_across_lanes(typename V::real* sums) {
    if constexpr (outputs_per_vector < V, Parts >> 1) {
        unrolled_for (std::size_t vectors = outputs_per_vector<V, Parts> / 2; vectors > 0; vectors /= 2) {
            unrolled_for (std::size_t i = 0; i < vectors; ++i) {
                sums[i] = V::template unzip<Parts, V::lanes, 0>(sums[2 * i], sums[2 * i + 1]) +
                          V::template unzip<Parts, V::lanes, 1>(sums[2 * i], sums[2 * i + 1]);
            }
        }
    }
}

// The phase and the window of one output after another.
template <std::size_t Parts, class T>
struct DotCursor {
    const Dots<T>& dots;
    const T* window;
    std::size_t phase = dots.phase;
    std::size_t window_step = dots.down / dots.up * Parts;
    std::size_t phase_step = dots.down % dots.up;

    [[nodiscard]] const T* taps() const { return dots.taps + phase * dots.length; }

    void advance() {
        phase += phase_step;
        window += window_step + (phase >= dots.up ? Parts : 0);
        phase -= phase >= dots.up ? dots.up : 0;
    }
};

// One dot product after another. Each multiply-add needs two loads.
template <class V, std::size_t Parts, class T = typename V::scalar>
void single_dots(DotCursor<Parts, T> next, std::size_t count, T* to) {
    constexpr std::size_t group = outputs_per_vector<V, Parts>;
    const std::size_t length = next.dots.length;
    for (std::size_t done = 0; done < count; done += group) {
        const std::size_t outputs = std::min(group, count - done);
        typename V::real sums[std::max(group, Parts)];
        for (std::size_t i = 0; i < outputs; ++i, next.advance()) {
            if constexpr (V::lanes < Parts) {
                sums[0] = sum_of_products<V>(next.window, next.taps(), length / Parts, Parts);
                sums[1] = sum_of_products<V>(next.window + 1, next.taps(), length / Parts, Parts);
            } else {
                sums[i] = sum_of_products<V>(next.window, next.taps(), length / V::lanes, V::lanes);
            }
        }
        std::fill(sums + outputs, sums + group, V::splat(0));
        sum_across_lanes<V, Parts>(sums);
        if (outputs == group) {
            std::memcpy(to + done * Parts, sums, group * Parts * sizeof(T));
        } else {
            std::memcpy(to + done * Parts, sums, outputs * Parts * sizeof(T));
        }
    }
}

// A comb is `teeth` outputs of one phase, whose windows are `spacing` scalars apart. They share each load of taps.
// If the spacing is a whole number of vectors, taps that are `spacing` apart multiply the same input vector, for
// neighbouring teeth. Several such taps are then held in registers, and the teeth share each load of input too.
template <class V, std::size_t Parts>
struct DotComb {
    using T = typename V::scalar;
    using real = typename V::real;

    static constexpr std::size_t group = outputs_per_vector<V, Parts>;
    static constexpr std::size_t teeth = std::max<std::size_t>(group, 8);
    static constexpr std::size_t most_depth = 6;

    // Adds the products of `Depth` vectors of taps, which are `spacing` apart.
    template <std::size_t Depth>
    INLINE void add_taps(real* sums, const T* window, const T* taps, std::size_t spacing) {
        real held[Depth];
        unrolled_for (std::size_t i = 0; i < Depth; ++i) {
            held[i] = in_register<V>(V::load(taps + i * spacing));
        }
        unrolled_for (std::size_t v = 0; v < teeth + Depth - 1; ++v, window += spacing) {
            const real samples = in_register<V>(V::load(window));
            unrolled_for (std::size_t i = 0; i < Depth; ++i) {
                if (v >= i && v - i < teeth) {
                    sums[v - i] += held[i] * samples;
                }
            }
        }
    }

    // A round is up to `Depth` spacings of the `length` scalars of taps. Adds each spacing's vectors from scalar `t`
    // on. Where the taps end within the round, the later vectors of a spacing are one less deep.
    template <std::size_t Depth>
    INLINE void add_round(real* sums, const T* window, const T* taps, std::size_t t, std::size_t length,
                          std::size_t spacing) {
        if constexpr (Depth > 0) {
            for (; t < spacing && t + (Depth - 1) * spacing < length; t += V::lanes) {
                add_taps<Depth>(sums, window + t, taps + t, spacing);
            }
            add_round<Depth - 1>(sums, window, taps, t, length, spacing);
        }
    }

    // Writes the outputs `output_step` scalars apart.
    static void filter(const T* window, const T* taps, std::size_t length, std::size_t spacing, T* to,
                       std::size_t output_step) {
        real sums[teeth];
        unrolled_for (std::size_t tooth = 0; tooth < teeth; ++tooth) {
            sums[tooth] = V::splat(0);
        }
        if (spacing % V::lanes == 0) {
            for (std::size_t first = 0; first < length; first += most_depth * spacing) {
                add_round<most_depth>(sums, window + first, taps + first, 0, length - first, spacing);
            }
        } else {
            for (std::size_t t = 0; t < length; t += V::lanes) {
                add_taps<1>(sums, window + t, taps + t, spacing);
            }
        }
        T results[teeth * Parts];
        unrolled_for (std::size_t first = 0; first < teeth; first += group) {
            sum_across_lanes<V, Parts>(sums + first);
            V::store(results + first * Parts, sums[first]);
        }
        unrolled_for (std::size_t tooth = 0; tooth < teeth; ++tooth) {
            std::memcpy(to + tooth * output_step, results + tooth * Parts, Parts * sizeof(T));
        }
    }

    // Filters blocks of interleaved combs from output `done` on, and returns the outputs that are then done.
    // A comb's teeth are `periods` periods apart, where a period is `up` outputs and `down` input frames.
    INLINE std::size_t filter_from(std::size_t done, DotCursor<Parts, T>& next, std::size_t periods, T* to) {
        const std::size_t combs = periods * next.dots.up;
        const std::size_t spacing = periods * next.dots.down * Parts;
        for (; done + combs * teeth <= next.dots.count; done += combs * teeth) {
            for (std::size_t comb = 0; comb < combs; ++comb, next.advance()) {
                filter(next.window, next.taps(), next.dots.length, spacing, to + (done + comb) * Parts, combs * Parts);
            }
            next.window += (teeth - 1) * spacing;
        }
        return done;
    }
};

template <class V, std::size_t Parts, class T = typename V::scalar>
void dots_of_parts(const Dots<T>& dots, const T* window, T* to) {
    DotCursor<Parts, T> next{dots, window};
    std::size_t done = 0;
    if constexpr (V::lanes > Parts) {
        if (dots.length <= longest_comb_vectors * V::lanes) {
            const std::size_t periods_of_whole_vectors = V::lanes / std::gcd(V::lanes, dots.down * Parts);
            done = DotComb<V, Parts>::filter_from(done, next, periods_of_whole_vectors, to);
            done = DotComb<V, Parts>::filter_from(done, next, 1, to);
        }
    }
    single_dots<V, Parts>(next, dots.count - done, to + done * Parts);
}

template <class V, class T = typename V::scalar>
void dots(const Dots<T>& outputs, const T* window, T* to) {
    if (outputs.parts == 1) {
        dots_of_parts<V, 1>(outputs, window, to);
    } else {
        dots_of_parts<V, 2>(outputs, window, to);
    }
}
