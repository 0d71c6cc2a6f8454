#include "fft/native_line.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "fft/radices.hpp"
#include "fft/steps.hpp"
#include "math/integers.hpp"
#include "math/roots.hpp"
#include "native/samples.hpp"

namespace clsignal::fft {
namespace {

// A longer pair of lines overflows the first-level cache.
constexpr std::size_t longest_paired = 2047;

// The size of the smooth FFTs that a complex line runs.
std::size_t smooth_size_for(std::size_t size) {
    return math::is_smooth(size, largest_prime_radix) ? size : quick_size_from(2 * size - 2);
}

bool takes_pairs(std::size_t size, bool real) { return real && size % 2 == 0; }

// The caller's memory may be misaligned.
template <class T>
T scalar_at(const T* place) {
    T value{};
    std::memcpy(&value, place, sizeof value);
    return value;
}

}  // namespace

template <class T>
double native_line_cycles(InstructionSets<T> sets, std::size_t size, bool real) {
    const std::size_t points = takes_pairs(size, real) ? size / 2 : size;
    const std::size_t smooth = smooth_size_for(points);
    const double smooth_cycles =
        SmoothLine<T>::quickest_head(sets, smooth, smooth == points && !real && smooth < 256).cycles;
    const double elementwise_pass = 20 + 6 * static_cast<double>(smooth) / static_cast<double>(sets.front().lanes);
    const double complex_cycles = smooth == points ? smooth_cycles : 2 * (smooth_cycles + elementwise_pass);
    // Passes slow down as their data leaves the first-level and then the second-level cache.
    const double doublings = std::log2(static_cast<double>(smooth * 2 * sizeof(T)) / (8 << 10));
    return (complex_cycles + (real ? 1.5 * elementwise_pass : 0)) * (1 + 0.12 * std::clamp(doublings, 0.0, 10.0));
}

template <class T>
typename SmoothLine<T>::Head SmoothLine<T>::quickest_head(InstructionSets<T> sets, std::size_t size, bool in_batches) {
    Head best{&sets.back(), 1, std::numeric_limits<double>::infinity()};
    for (const native::Loops<T>& loops : sets) {
        const std::size_t lanes = loops.lanes;
        const std::size_t vector_bytes = lanes * sizeof(T);
        for (std::size_t radix = 1; radix <= largest_radix; ++radix) {
            const std::size_t rows = size / radix;
            const bool is_paired = 2 * radix == lanes;
            const std::size_t tile_rows = is_paired ? radix : lanes;
            if (size % radix != 0 || rows < tile_rows) {
                continue;
            }
            const std::size_t tiles = math::ceil_div(rows, tile_rows);
            const auto column_rows = static_cast<double>(math::ceil_div(radix, lanes) * tiles * tile_rows);
            const double transposing = 2 + 1.2 * std::log2(static_cast<double>(tile_rows));
            const double narrowing = radix < tile_rows ? 3 : 0;
            const double passes = static_cast<double>(tiles * radix) * native_pass_cycles(radix, vector_bytes) +
                                  column_rows * (transposing + narrowing + native_column_cycles(rows, vector_bytes));
            // A pair takes as many operations as one line, but twice the cache.
            const double cycles = 30 + passes * (is_paired && in_batches ? 0.6 : 1);
            if (cycles < best.cycles) {
                best = {&loops, radix, cycles};
            }
        }
    }
    return best;
}

template <class T>
SmoothLine<T>::SmoothLine(const Head& head, std::size_t size, bool inverse, double scale)
    : loops_(head.loops),
      head_(head.radix),
      is_paired_(2 * head_ == loops_->lanes),
      columns_(math::ceil_div(head_, loops_->lanes)),
      together_(std::max<std::size_t>(1, 256 / size)),
      column_(*loops_, size / head_, inverse),
      work_(together_ * columns_ * column_.layout().pitch),
      wide_rows_(head_ < loops_->lanes && !is_paired_ ? 2 * loops_->lanes * size / head_ : 0) {
    const std::size_t lanes = loops_->lanes;
    const std::size_t tile_rows = is_paired_ ? head_ : lanes;
    const std::size_t rows = size / head_;
    const math::Roots roots(size, scale);
    twiddles_ = native::Array<T>(2 * lanes * math::ceil_div(rows, tile_rows) * (head_ - 1));
    head_pass_ = {column_.layout(), inverse, static_cast<T>(scale), twiddles_.data()};
    std::vector<std::size_t> row_in_tile(lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        row_in_tile[lane] = native::point_in_lane(lane, lanes, sizeof(T)) % tile_rows;
    }
    T* next = twiddles_.data();
    for (std::size_t tile = 0; tile < rows; tile += tile_rows) {
        const std::size_t first_row = std::min(tile, rows - tile_rows);
        for (std::size_t k = 1; k < head_; ++k, next += 2 * lanes) {
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const std::complex<double> twiddle = roots((first_row + row_in_tile[lane]) * k);
                next[lane] = static_cast<T>(twiddle.real());
                next[lanes + lane] = static_cast<T>(inverse ? -twiddle.imag() : twiddle.imag());
            }
        }
    }
}

// A line that has no partner is paired with itself.
template <class T>
void SmoothLine<T>::run(const T* from, std::size_t from_distance, std::size_t count, T* to,
                        std::size_t to_distance) const {
    const std::size_t group = is_paired_ ? 2 : 1;
    native::Lines input{0, group * from_distance, is_paired_ ? from_distance : loops_->lanes};
    native::Lines output{0, group * to_distance, is_paired_ ? to_distance : loops_->lanes};
    std::size_t done = 0;
    for (; done + group <= count; done += group * input.count) {
        input.count = output.count = std::min(together_, is_paired_ ? (count - done) / 2 : count - done);
        run_passes(from + done * from_distance, input, to + done * to_distance, output);
    }
    if (done < count) {
        run_passes(from + done * from_distance, {1, 0, 0}, to + done * to_distance, {1, 0, 0});
    }
}

template <class T>
inline void SmoothLine<T>::run_passes(const T* from, const native::Lines& input, T* to,
                                      const native::Lines& output) const {
    const std::size_t pitch = head_pass_.column.pitch;
    T* work = work_.data();
    (is_paired_ ? loops_->paired_head : loops_->head[head_])(head_pass_, from, input, work);
    column_.split(work, input.count * columns_);
    if (wide_rows_.size() > 0) {
        for (std::size_t line = 0; line < output.count; ++line) {
            column_.finish(work + line * pitch, wide_rows_.data(), 2 * loops_->lanes);
            loops_->narrow_rows(wide_rows_.data(), head_pass_.column.rows, head_, to + line * output.distance);
        }
        return;
    }
    column_.finish(work, columns_ * pitch, to, 2 * head_, output);
    // If the head is not a multiple of the lanes, the last column overlaps the column before.
    for (std::size_t column = 1; column < columns_; ++column) {
        const std::size_t first_bin = std::min(column * loops_->lanes, head_ - loops_->lanes);
        column_.finish(work + column * pitch, columns_ * pitch, to + 2 * first_bin, 2 * head_, output);
    }
}

template <class T>
ComplexLine<T>::ComplexLine(InstructionSets<T> sets, std::size_t size, bool inverse, double scale)
    : loops_(&sets.front()), line_(sets, smooth_size_for(size), inverse, scale) {
    const Chirp chirp{.size = size, .padded = smooth_size_for(size)};
    if (chirp.padded == size) {
        const auto alone = SmoothLine<T>::quickest_head(sets, size);
        const auto paired = SmoothLine<T>::quickest_head(sets, size, size <= longest_paired);
        if (paired.loops != alone.loops || paired.radix != alone.radix) {
            batches_ = std::make_unique<SmoothLine<T>>(paired, size, inverse, scale);
        }
        return;
    }
    back_ = std::make_unique<SmoothLine<T>>(sets, chirp.padded, !inverse, 1);
    chirp_ = native::Array<T>(2 * size);
    chirp_spectrum_ = native::Array<T>(2 * chirp.padded);
    padded_ = native::Array<T>(2 * chirp.padded);
    // These are the tables of chirp.cpp. The inverse FFT is the conjugate of the forward FFT in every step.
    auto* const values = reinterpret_cast<std::complex<T>*>(chirp_.data());
    auto* const lags = reinterpret_cast<std::complex<T>*>(chirp_spectrum_.data());
    const math::Roots roots(2 * size);
    const double gain = 1 / static_cast<double>(chirp.padded);
    for (std::size_t k = 0; k < size; ++k) {
        const std::complex<double> value = inverse ? std::conj(roots(k * k)) : roots(k * k);
        values[k] = std::complex<T>(value);
        lags[k] = lags[k == 0 ? 0 : chirp.padded - k] = std::complex<T>(std::conj(value) * gain);
    }
    // The lags are even, so an unscaled FFT in either direction gives their spectrum.
    back_->run(chirp_spectrum_.data(), chirp_spectrum_.data());
}

template <class T>
void ComplexLine<T>::convolve_with_chirp(const T* from, std::size_t from_distance, std::size_t count, T* to,
                                         std::size_t to_distance) const {
    const std::size_t size = chirp_.size() / 2;
    T* padded = padded_.data();
    for (std::size_t line = 0; line < count; ++line) {
        loops_->multiply_complex(from + line * from_distance, chirp_.data(), size, padded);
        std::fill(padded + 2 * size, padded + padded_.size(), T{});
        line_.run(padded, padded);
        loops_->multiply_complex(padded, chirp_spectrum_.data(), padded_.size() / 2, padded);
        back_->run(padded, padded);
        loops_->multiply_complex(padded, chirp_.data(), size, to + line * to_distance);
    }
}

// The post-processing doubles the bins, so the forward FFT of the pairs halves them.
template <class T>
NativeLine<T>::NativeLine(InstructionSets<T> sets, std::size_t size, bool real, bool inverse, double scale)
    : loops_(&sets.front()),
      size_(size),
      real_(real),
      inverse_(inverse),
      together_(size % 2 == 0 ? std::clamp<std::size_t>(2048 / size, 1, 16) : 1),
      line_(sets, takes_pairs(size, real) ? size / 2 : size, inverse,
            takes_pairs(size, real) && !inverse ? scale / 2 : scale) {
    if (takes_pairs(size, real)) {
        const math::Roots roots(size);
        twiddles_ = native::Array<T>(2 * (size / 4));
        for (std::size_t k = 0; k < size / 4; ++k) {
            const std::complex<double> root = roots(k + 1);
            twiddles_[2 * k] = static_cast<T>(root.imag());
            twiddles_[2 * k + 1] = static_cast<T>(inverse ? root.real() : -root.real());
        }
        points_ = native::Array<T>(inverse ? together_ * size : 0);
    } else if (real) {
        points_ = native::Array<T>(2 * size);
    }
}

template <class T>
void NativeLine<T>::run_real(const T* from, std::size_t from_distance, std::size_t count, T* to,
                             std::size_t to_distance) const {
    for (std::size_t first = 0; first < count; first += together_) {
        const T* input = from + first * from_distance;
        T* output = to + first * to_distance;
        const std::size_t lines = std::min(together_, count - first);
        if (size_ % 2 == 1 && inverse_) {
            inverse_odd(input, output);
        } else if (size_ % 2 == 1) {
            forward_odd(input, output);
        } else if (inverse_) {
            for (std::size_t line = 0; line < lines; ++line) {
                preprocess(input + line * from_distance, &points_[line * size_]);
            }
            line_.run(points_.data(), size_, lines, output, to_distance);
        } else {
            line_.run(input, from_distance, lines, output, to_distance);
            for (std::size_t line = 0; line < lines; ++line) {
                postprocess(output + line * to_distance);
            }
        }
    }
}

template <class T>
void NativeLine<T>::postprocess(T* bins) const {
    const T even_sum = 2 * scalar_at(bins);
    const T odd_sum = 2 * scalar_at(bins + 1);
    loops_->postprocess_real(bins, twiddles_.data(), size_ / 2, bins);
    const std::array<T, 2> dc{even_sum + odd_sum, 0};
    const std::array<T, 2> nyquist{even_sum - odd_sum, 0};
    std::memcpy(bins, dc.data(), sizeof dc);
    std::memcpy(bins + size_, nyquist.data(), sizeof nyquist);
}

// A real signal's DC and Nyquist bins are real, so their imaginary parts are ignored.
template <class T>
void NativeLine<T>::preprocess(const T* bins, T* points) const {
    points[0] = scalar_at(bins) + scalar_at(bins + size_);
    points[1] = scalar_at(bins) - scalar_at(bins + size_);
    loops_->postprocess_real(bins, twiddles_.data(), size_ / 2, points);
}

template <class T>
void NativeLine<T>::forward_odd(const T* samples, T* bins) const {
    for (std::size_t n = 0; n < size_; ++n) {
        points_[2 * n] = scalar_at(samples + n);
        points_[2 * n + 1] = 0;
    }
    line_.run(points_.data(), 0, 1, points_.data(), 0);
    std::memcpy(bins, points_.data(), (size_ + 1) * sizeof(T));
}

template <class T>
void NativeLine<T>::inverse_odd(const T* bins, T* samples) const {
    std::memcpy(points_.data(), bins, (size_ + 1) * sizeof(T));
    points_[1] = 0;
    for (std::size_t k = 1; k <= size_ / 2; ++k) {
        points_[2 * (size_ - k)] = points_[2 * k];
        points_[2 * (size_ - k) + 1] = -points_[2 * k + 1];
    }
    line_.run(points_.data(), 0, 1, points_.data(), 0);
    native::copy_samples(points_.data(), 2 * sizeof(T), size_, sizeof(T), samples, sizeof(T));
}

template double native_line_cycles(InstructionSets<float>, std::size_t, bool);
template double native_line_cycles(InstructionSets<double>, std::size_t, bool);
template class SmoothLine<float>;
template class SmoothLine<double>;
template class ComplexLine<float>;
template class ComplexLine<double>;
template class NativeLine<float>;
template class NativeLine<double>;

}  // namespace clsignal::fft
