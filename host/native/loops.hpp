// The vectorised loops from which the operators of the `native` family are composed.
//
// The loops are compiled once for each instruction set, and the machine's sets are found at run time.
// A loop runs on the calling thread, allocates nothing, and accepts any alignment.
// Complex samples are interleaved, and are passed as pointers to their parts.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "clsignal/fft.hpp"

namespace clsignal::native {

/// The lanes of a vector that is loaded from consecutive complex points are not in the points' order.
/// Returns the point that `lane` holds. In this order, no shuffle crosses a 16-byte block.
constexpr std::size_t point_in_lane(std::size_t lane, std::size_t lanes, std::size_t scalar_bytes) {
    const std::size_t half_block = 8 / scalar_bytes;
    const std::size_t half = lane / half_block;
    return lanes == 1 ? 0 : half % 2 * (lanes / 2) + half / 2 * half_block + lane % half_block;
}

/// The radices that have passes. Each radix costs compile time in every instruction set, so 14 and 15 are left out.
using Radices = std::index_sequence<1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16>;

/// SmoothLine in fft/native_line.hpp gives the FFT's algorithm, and explains heads and pairs of lines.
/// An FFT works on columns in scratch memory. A row of a column is a vector of real parts and a vector of imaginary
/// parts. All distances count scalars.
struct ColumnLayout {
    std::size_t rows = 1;
    const std::size_t* slots =
        nullptr;            ///< The offset of each row. The rows that the head writes at one time are adjacent.
    std::size_t pitch = 0;  ///< From one column to the next.
};

/// Where the lines of a batch lie, or the pairs of lines if each line has half of the lanes.
struct Lines {
    std::size_t count;
    std::size_t distance;
    /// From the points in the lower half of a vector to those in the upper half.
    /// For pairs, that is the distance between the two lines. Otherwise it is the number of lanes.
    std::size_t upper_half;
};

/// The first pass of an FFT, as in cl/fft/lanes_head.cl.
template <class T>
struct HeadPass {
    ColumnLayout column{};
    bool inverse = false;
    T scale = 1;
    /// For each vector of rows, a vector of twiddles for each leg but the first. The twiddles include `scale`.
    const T* twiddles = nullptr;
};

/// An in-place pass of decimation in frequency, as in cl/fft/lanes_passes.cl.
template <class T>
struct DifPass {
    std::size_t radix = 1;
    std::size_t stride = 1;  ///< The rows from one leg of a butterfly to the next.
    const std::size_t* slots = nullptr;
    const T* twiddles = nullptr;  ///< For each of the `stride` butterflies, a twiddle for each leg but the first.
};

/// The pass without twiddles that ends the FFT of a column, and stores its bins in natural order.
struct LastPass {
    std::size_t butterflies = 1;
    const std::size_t* places = nullptr;  ///< The offset of each butterfly's first leg in the column.
    bool inverse = false;                 ///< Stores bin -k in place of bin k, which makes the FFT an inverse FFT.
};

/// `count` outputs of a polyphase filter. Each output is the dot product of one phase's taps with a window of input.
template <class T>
struct Dots {
    const T* taps;       ///< A row for each phase, reversed, with each tap repeated for each part of a sample.
    std::size_t length;  ///< The scalars in a row, which is a whole number of vectors.
    std::size_t parts;   ///< 1 for real samples, 2 for complex samples.
    std::size_t up;
    std::size_t down;
    std::size_t phase;  ///< The first output's phase.
    std::size_t count;
};

/// Outputs share their loads if a row of taps has at most this many vectors. Each lane is then one running sum, whose
/// rounding error grows with its length.
inline constexpr std::size_t longest_comb_vectors = 512;

/// The loops of one instruction set, for scalars of type T.
template <class T>
struct Loops {
    /// A pass for each of the Radices, and null for the other radices.
    template <class Function>
    using ByRadix = std::array<Function*, 17>;

    std::string_view name{};  ///< Such as "AVX2".
    /// Highway's number for the set, or 0 for scalar code. The other *loops.cpp files find their loops by this number.
    std::int64_t target = 0;
    std::size_t lanes;

    // FFT passes (fft-inl.hpp).

    /// Each line fills radix / lanes columns, rounded up.
    ByRadix<void(const HeadPass<T>&, const T* from, const Lines&, T* columns)> head{};
    /// The head of radix lanes / 2, for which each pair of lines fills one column. Null if there is one lane.
    void (*paired_head)(const HeadPass<T>&, const T* from, const Lines&, T* columns) = nullptr;
    /// Runs the pass over the first `rows` rows from `column` on.
    ByRadix<void(const DifPass<T>&, T* column, std::size_t rows)> split{};
    /// Ends one column of each line. The rows of bins go `row_pitch` apart.
    ByRadix<void(const LastPass&, const T* columns, std::size_t column_pitch, T* to, std::size_t row_pitch,
                 const Lines&)>
        last{};
    /// Fills a column with `width` points of each row of a matrix, whose rows are `row_pitch` apart.
    void (*load_column)(const ColumnLayout&, const T* from, std::size_t row_pitch, std::size_t width, T* column);
    /// Packs `rows` rows of `lanes` points into rows of `width` points.
    void (*narrow_rows)(const T* from, std::size_t rows, std::size_t width, T* to);
    /// The post-processing of a real FFT of 2 `pairs` samples, for the bins from 1 to `pairs` - 1, times two.
    /// With conjugated twiddles, the loop is the pre-processing of the inverse FFT.
    void (*postprocess_real)(const T* from, const T* twiddles, std::size_t pairs, T* to);

    // Filters (filter-inl.hpp and dots-inl.hpp).

    /// A direct-form FIR filter with real taps, which are reversed. Writes `scalars` scalars, or adds to them.
    void (*filter)(const T* window, std::size_t parts, std::span<const T> taps, bool add, std::size_t scalars, T* to);
    /// `window` is the first output's window.
    void (*dots)(const Dots<T>&, const T* window, T* to);
    /// Multiplies two matrices of `rows` by `width` scalars element by element, and sums down the columns.
    void (*sum_products)(const T* a, const T* b, std::size_t rows, std::size_t width, T* to);
    /// The same for complex matrices whose `width` is a whole number of vectors. Adds the sums to `to`.
    void (*add_complex_products)(const T* a, const T* b, std::size_t rows, std::size_t width, T* to);

    // Element-wise operations (elementwise-inl.hpp). `to` may be the same array as a source of the same type.

    /// Converts the parts of samples of an integer type.
    void (*convert)(const std::byte* from, SampleType type, T zero_point, std::size_t scalars, T* to);
    void (*multiply)(const T* a, const T* b, std::size_t scalars, T* to);
    void (*multiply_complex)(const T* a, const T* b, std::size_t points, T* to);
    /// Adds i times each point of `from` to `to`.
    void (*add_times_i)(const T* from, std::size_t points, T* to);
    /// Multiplies each point by its phasor and by `start_phasor`, which is one complex number.
    void (*mix)(const T* from, const T* phasors, const T* start_phasor, std::size_t points, T* to);
    /// Writes one real number for each point. `kind` is not Detect::none.
    void (*detect)(const T* from, Detect kind, std::size_t points, T* to);
    /// Converts powers to dB, in place.
    void (*decibels)(T* powers, std::size_t count);
    /// Adds `rows` rows of `width` to the sums in `rounded`, and adds the rounding errors to `lost`.
    void (*accumulate)(const T* from, std::size_t rows, std::size_t width, T* rounded, T* lost);
};

/// The instruction sets that this machine runs with vectors of at most `vector_bytes`, widest first.
/// The last set has one lane.
template <class T>
std::span<const Loops<T>> instruction_sets(std::size_t vector_bytes);

}  // namespace clsignal::native
