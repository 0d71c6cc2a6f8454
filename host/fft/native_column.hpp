// Native FFTs down a column of vectors, with one FFT in each lane and the same twiddles in every lane.
#pragma once

#include <cstddef>
#include <vector>

#include "native/array.hpp"
#include "native/loops.hpp"

namespace clsignal::fft {

/// An estimate of one native pass's cycles for each row, with vectors of this size. Infinite if the radix has no pass.
double native_pass_cycles(std::size_t radix, std::size_t vector_bytes);

/// The radices of a column's passes, in order. No prime factor of `rows` may be above largest_prime_radix.
std::vector<std::size_t> native_radices(std::size_t rows, std::size_t vector_bytes);

/// An estimate of the cycles for each row of all the passes of a column.
double native_column_cycles(std::size_t rows, std::size_t vector_bytes);

/// The tables for columns of one length. The columns themselves are in the caller's scratch memory.
template <class T>
class NativeColumn {
public:
    NativeColumn(const native::Loops<T>& loops, std::size_t rows, bool inverse);

    [[nodiscard]] native::ColumnLayout layout() const { return {rows_, slots_.data(), slots_.back()}; }

    /// Runs every pass but the last, in place, on `count` consecutive columns.
    void split(T* columns, std::size_t count = 1) const {
        for (std::size_t column = 0; !passes_.empty() && column < count; ++column) {
            split_from(0, columns + column * slots_.back());
        }
    }

    /// Runs the last pass, and stores the bins as native::Loops::last does.
    void finish(const T* columns, std::size_t column_pitch, T* to, std::size_t row_pitch,
                const native::Lines& lines) const {
        loops_->last[last_radix_](last_pass_, columns, column_pitch, to, row_pitch, lines);
    }
    void finish(const T* column, T* to, std::size_t row_pitch) const {
        finish(column, 0, to, row_pitch, {1, 0, loops_->lanes});
    }

private:
    void place_rows(const std::vector<std::size_t>& radices);
    void add_pass(std::size_t radix, std::size_t stride);
    void split_from(std::size_t first_pass, T* span) const;

    const native::Loops<T>* loops_;
    std::size_t rows_;
    std::size_t last_radix_ = 1;
    std::vector<std::size_t> slots_;  ///< The offset of each row, and then the scalars that a column takes.
    std::vector<std::size_t> places_;
    native::LastPass last_pass_;
    std::vector<native::Array<T>> twiddles_;
    std::vector<native::DifPass<T>> passes_;
};

}  // namespace clsignal::fft
