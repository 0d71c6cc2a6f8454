// The passes of the native FFT. fft/native_line.hpp describes the algorithm, and loops.hpp each pass.

template <class V, std::size_t Radix>
struct Passes {
    using T = typename V::scalar;
    using scalar = T;
    using real = typename V::real;
    using cplx = typename V::cplx;

    static constexpr std::size_t lanes = V::lanes;
    static constexpr int RADICES = 1 << Radix;

    INLINE real splat(scalar value) { return V::splat(value); }

#define constant static constexpr
#include "fft/butterflies.cl"
#undef constant

    // Transposes one part of the bins from `first_bin` on, so that the lanes run along the bins.
    template <std::size_t InVector>
    INLINE void store_transposed(const cplx* bins, std::size_t first_bin, real cplx::*part, T* rows) {
        constexpr std::size_t size = lanes / InVector;
        const auto point_of = [](std::size_t i) { return InVector == 1 ? point_in_lane(i, lanes, sizeof(T)) : i; };
        real square[size];
        unrolled_for (std::size_t i = 0; i < size; ++i) {
            square[i] = point_of(i) < Radix ? bins[first_bin + point_of(i)].*part : splat(0);
        }
        V::template transpose<InVector>(square);
        unrolled_for (std::size_t i = 0; i < size; ++i) {
            V::store(rows + 2 * lanes * point_of(i), square[i]);
        }
    }

    // A vector holds points of `InVector` lines.
    // An inverse butterfly is a forward butterfly that takes leg -n in place of leg n.
    template <std::size_t InVector>
    static void head(const HeadPass<T>& pass, const T* from, const Lines& lines, T* columns) {
        constexpr std::size_t tile_rows = lanes / InVector;
        constexpr std::size_t column_count = (Radix + lanes - 1) / lanes;
        const auto [rows, slots, pitch] = pass.column;
        const auto row_scalars = static_cast<std::ptrdiff_t>(2 * rows);
        const std::ptrdiff_t leg_step = pass.inverse ? -row_scalars : row_scalars;
        const std::size_t leg_origin = pass.inverse ? 2 * rows * Radix : 0;
        const std::size_t upper_half = InVector == 1 ? lanes : lines.upper_half;
        for (std::size_t line = 0; line < lines.count;
             ++line, from += lines.distance, columns += column_count * pitch) {
            const T* twiddles = pass.twiddles;
            for (std::size_t tile = 0; tile < rows; tile += tile_rows, twiddles += 2 * lanes * (Radix - 1)) {
                const std::size_t row = std::min(tile, rows - tile_rows);
                cplx points[MAX_RADIX];
                points[0] = V::load_points(from + 2 * row, upper_half);
                const T* leg = from + 2 * row + leg_origin;
                unrolled_for (std::size_t n = 1; n < Radix; ++n) {
                    points[n] = V::load_points(advance(leg, leg_step), upper_half);
                }
                butterfly(points, Radix);
                points[0] = scaled(pass.scale, points[0]);
                unrolled_for (std::size_t k = 1; k < Radix; ++k) {
                    points[k] = mul(points[k], V::load_row(twiddles + 2 * lanes * (k - 1)));
                }
                T* tile_start = columns + slots[row];
                unrolled_for (std::size_t column = 0; column < column_count; ++column) {
                    const std::size_t first_bin = std::min(column * lanes, Radix - std::min(Radix, lanes));
                    store_transposed<InVector>(points, first_bin, &cplx::re, tile_start + column * pitch);
                    store_transposed<InVector>(points, first_bin, &cplx::im, tile_start + column * pitch + lanes);
                }
            }
        }
    }

    static void split(const DifPass<T>& pass, T* column, std::size_t rows) {
        const std::size_t stride = pass.stride;
        const std::size_t* slots = pass.slots;
        const auto leg_step = static_cast<std::ptrdiff_t>(slots[stride]);
        for (std::size_t span = 0; span < rows; span += Radix * stride) {
            const T* twiddles = pass.twiddles;
            for (std::size_t k = 0; k < stride; ++k, twiddles += 2 * (Radix - 1)) {
                T* first = column + slots[span + k];
                cplx points[MAX_RADIX];
                points[0] = V::load_row(first);
                T* leg = first;
                unrolled_for (std::size_t n = 1; n < Radix; ++n) {
                    points[n] = V::load_row(advance(leg, leg_step));
                }
                butterfly(points, Radix);
                V::store_row(first, points[0]);
                leg = first;
                unrolled_for (std::size_t n = 1; n < Radix; ++n) {
                    const cplx twiddle = broadcast_parts(twiddles[2 * n - 2], twiddles[2 * n - 1]);
                    V::store_row(advance(leg, leg_step), mul(points[n], twiddle));
                }
            }
        }
    }

    // Leg n of butterfly j is bin j + n butterflies.
    static void last(const LastPass& pass, const T* columns, std::size_t column_pitch, T* to, std::size_t row_pitch,
                     const Lines& lines) {
        const auto [butterflies, places, inverse] = pass;
        const std::size_t upper_half = lines.upper_half;
        const auto leg_scalars = static_cast<std::ptrdiff_t>(butterflies * row_pitch);
        const std::ptrdiff_t leg_step = inverse ? -leg_scalars : leg_scalars;
        for (std::size_t line = 0; line < lines.count; ++line, columns += column_pitch, to += lines.distance) {
            for (std::size_t j = 0; j < butterflies; ++j) {
                const T* first = columns + places[j];
                cplx bins[MAX_RADIX];
                unrolled_for (std::size_t n = 0; n < Radix; ++n) {
                    bins[n] = V::load_row(first + 2 * lanes * n);
                }
                butterfly(bins, Radix);
                T* leg = to + (inverse ? Radix * butterflies - j : j) * row_pitch;
                V::store_points(j == 0 ? to : leg, bins[0], upper_half);
                unrolled_for (std::size_t n = 1; n < Radix; ++n) {
                    V::store_points(advance(leg, leg_step), bins[n], upper_half);
                }
            }
        }
    }

    // The empty statement hides the pointer's value from the compiler.
    // The compiler would otherwise keep an offset for each leg, and run out of registers.
    template <class Pointer>
    INLINE Pointer advance(Pointer& pointer, std::ptrdiff_t step) {
        pointer += step;
        asm("" : "+r"(pointer));
        return pointer;
    }
};

template <class V, class T = typename V::scalar>
void load_column(const ColumnLayout& layout, const T* from, std::size_t row_pitch, std::size_t width, T* column) {
    const auto [rows, slots, pitch] = layout;
    std::array<T, 2 * V::lanes> padded{};
    for (std::size_t row = 0; row < rows; ++row, from += row_pitch) {
        if (width < V::lanes) {
            std::memcpy(padded.data(), from, 2 * width * sizeof(T));
        }
        V::store_row(column + slots[row], V::load_points(width < V::lanes ? padded.data() : from));
    }
}

// Each row is copied whole, and the next row overwrites the excess. The last rows are copied exactly.
template <class V, class T = typename V::scalar>
void narrow_rows(const T* from, std::size_t rows, std::size_t width, T* to) {
    for (; rows > 0; --rows, from += 2 * V::lanes, to += 2 * width) {
        if (rows * width >= V::lanes) {
            V::store_row(to, V::load_row(from));
        } else {
            std::memcpy(to, from, 2 * width * sizeof(T));
        }
    }
}

// Bins k and pairs - k depend on the same two points. Twiddle i belongs to bin k = i + 1.
struct PostprocessReal {
    template <class V, class T>
    INLINE void at(std::size_t i, const T* from, const T* twiddles, std::size_t pairs, T* to) {
        const std::size_t k = i + 1;
        const std::size_t mirror = pairs - k - (V::lanes - 1);
        const auto points = V::load_points(from + 2 * k);
        const auto upper = V::load_points(from + 2 * mirror);
        const auto mirrored = V::make_cplx(V::reversed(upper.re), -V::reversed(upper.im));
        const auto even_part = V::add(points, mirrored);
        const auto odd_part = V::mul(V::sub(points, mirrored), V::load_points(twiddles + 2 * i));
        V::store_points(to + 2 * k, V::add(even_part, odd_part));
        V::store_points(to + 2 * mirror,
                        V::make_cplx(V::reversed(even_part.re - odd_part.re), V::reversed(odd_part.im - even_part.im)));
    }
};

template <class V, class T = typename V::scalar>
void postprocess_real(const T* from, const T* twiddles, std::size_t pairs, T* to) {
    V::template for_each<PostprocessReal>(pairs / 2, from, twiddles, pairs, to);
}
