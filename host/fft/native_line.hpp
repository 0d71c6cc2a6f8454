// Native FFTs of contiguous lines, in one direction and with one scale. All distances count scalars.
// `from` and `to` may be the same array. Each object has its own scratch memory.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "fft/native_column.hpp"

namespace clsignal::fft {

template <class T>
using InstructionSets = std::span<const native::Loops<T>>;

/// An estimate of the cycles of one native FFT of `size` real or complex samples.
template <class T>
double native_line_cycles(InstructionSets<T> sets, std::size_t size, bool real);

/// A complex FFT whose size has only small prime factors. The algorithm is that of cl/fft/lanes_whole.cl.
///
/// The size is head * rows. Input point n rows + m contributes to bin k + head j.
/// With the lanes along m, one butterfly of radix `head` computes every k.
/// After a twiddle and a transpose the lanes run along k, and an FFT down a column of `rows` rows computes every j.
/// A head of half the lanes takes two lines at a time.
template <class T>
class SmoothLine {
public:
    /// The instruction set and the first radix. A short line is quicker with narrow vectors.
    struct Head {
        const native::Loops<T>* loops;
        std::size_t radix;
        double cycles;
    };
    /// `in_batches` says whether a line usually has a partner.
    static Head quickest_head(InstructionSets<T> sets, std::size_t size, bool in_batches = false);

    SmoothLine(const Head& head, std::size_t size, bool inverse, double scale);
    SmoothLine(InstructionSets<T> sets, std::size_t size, bool inverse, double scale)
        : SmoothLine(quickest_head(sets, size), size, inverse, scale) {}

    void run(const T* from, std::size_t from_distance, std::size_t count, T* to, std::size_t to_distance) const;
    void run(const T* from, T* to) const { run(from, 0, 1, to, 0); }

private:
    /// Transforms at most `together_` lines or pairs of lines.
    void run_passes(const T* from, const native::Lines& input, T* to, const native::Lines& output) const;

    const native::Loops<T>* loops_;
    std::size_t head_;
    bool is_paired_;
    std::size_t columns_;   ///< The columns of one line.
    std::size_t together_;  ///< The short lines or pairs that take each pass together.
    NativeColumn<T> column_;
    native::Array<T> twiddles_;
    native::HeadPass<T> head_pass_;
    native::Array<T> work_;
    native::Array<T> wide_rows_;  ///< The last pass's output, if `head_` leaves lanes idle.
};

/// A complex FFT of any size. A size with a large prime factor uses Bluestein's algorithm (chirp.cpp).
template <class T>
class ComplexLine {
public:
    ComplexLine(InstructionSets<T> sets, std::size_t size, bool inverse, double scale);

    void run(const T* from, std::size_t from_distance, std::size_t count, T* to, std::size_t to_distance) const {
        if (chirp_.size() == 0) {
            (count > 1 && batches_ ? *batches_ : line_).run(from, from_distance, count, to, to_distance);
        } else {
            convolve_with_chirp(from, from_distance, count, to, to_distance);
        }
    }

private:
    void convolve_with_chirp(const T* from, std::size_t from_distance, std::size_t count, T* to,
                             std::size_t to_distance) const;

    const native::Loops<T>* loops_;
    SmoothLine<T> line_;                      ///< The transform itself, or the forward FFT of Bluestein's convolution.
    std::unique_ptr<SmoothLine<T>> batches_;  ///< Set if another head is quicker for several lines.
    std::unique_ptr<SmoothLine<T>> back_;
    native::Array<T> chirp_;
    native::Array<T> chirp_spectrum_;
    native::Array<T> padded_;
};

/// An FFT of real or complex samples. Real samples have size / 2 + 1 bins.
/// An even number of real samples is transformed as a complex line of half the size.
template <class T>
class NativeLine {
public:
    NativeLine(InstructionSets<T> sets, std::size_t size, bool real, bool inverse, double scale);

    void run(const T* from, std::size_t from_distance, std::size_t count, T* to, std::size_t to_distance) const {
        if (real_) {
            run_real(from, from_distance, count, to, to_distance);
        } else {
            line_.run(from, from_distance, count, to, to_distance);
        }
    }
    void run(const T* from, T* to) const { run(from, 0, 1, to, 0); }

private:
    void run_real(const T* from, std::size_t from_distance, std::size_t count, T* to, std::size_t to_distance) const;
    void postprocess(T* bins) const;
    void preprocess(const T* bins, T* points) const;
    void forward_odd(const T* samples, T* bins) const;
    void inverse_odd(const T* bins, T* samples) const;

    const native::Loops<T>* loops_;
    std::size_t size_;
    bool real_;
    bool inverse_;
    std::size_t together_;  ///< The real lines that are transformed at a time.
    ComplexLine<T> line_;
    native::Array<T> twiddles_;
    native::Array<T> points_;
};

}  // namespace clsignal::fft
