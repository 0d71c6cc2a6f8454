#include "derived/native_lines.hpp"

#include <algorithm>
#include <cstring>

#include "math/integers.hpp"

namespace clsignal::derived {
namespace {

// Copies `count` scalars times `gain`. The steps count scalars, and the caller's memory may be misaligned.
template <class T>
void copy_scaled(const T* from, std::ptrdiff_t from_step, std::ptrdiff_t count, T gain, T* to, std::ptrdiff_t to_step) {
#pragma GCC unroll 4
    for (std::ptrdiff_t i = 0; i < count; ++i) {
        T value{};
        std::memcpy(&value, from + i * from_step, sizeof value);
        value *= gain;
        std::memcpy(to + i * to_step, &value, sizeof value);
    }
}

// The scalar at which a segment starts, among elements of so many parts.
std::ptrdiff_t first_scalar(const Segment& segment, std::ptrdiff_t parts) {
    return segment.first * parts + static_cast<std::ptrdiff_t>(segment.part);
}

template <class T>
native::Array<T> factor_table(const Values& factors, std::size_t parts) {
    if (parts == 2) {
        return native::Array<T>::from_complex(factors);
    }
    native::Array<T> table(factors.size());
    std::ranges::transform(factors, table.data(), [](cf64 factor) { return static_cast<T>(factor.real()); });
    return table;
}

}  // namespace

template <class T>
NativeLines<T>::NativeLines(const runtime::DeviceFacts& facts, const Problem& problem, const Tables& tables,
                            double zero_point)
    : problem_(problem),
      reduction_(reduction_of(problem)),
      input_line_bytes_(problem.input_line_bytes()),
      output_line_bytes_(problem.output_line_bytes()),
      input_parts_(reduction_.fft_kind == fft::TransformKind::from_real ? 1 : 2),
      output_parts_(reduction_.fft_kind == fft::TransformKind::to_real ? 1 : 2),
      pitch_(math::round_up(input_parts_ == output_parts_ ? 2 * reduction_.fft_size : reduction_.fft_size + 2, 16)),
      together_(std::clamp<std::size_t>(1024 / pitch_, 1, 16)),
      sets_(native::instruction_sets<T>(facts.native_vector_bytes)),
      reader_(facts, problem.line_input(), zero_point),
      fft_(sets_, reduction_.fft_size, input_parts_ != output_parts_, output_parts_ == 1, 1),
      input_factors_(factor_table<T>(tables.input_factors, input_parts_)),
      response_(native::Array<T>::from_complex(tables.response)),
      output_factors_(native::Array<T>::from_complex(tables.output_factors)),
      converted_(problem.is_trigonometric() && reader_.format().is_integer ? problem.size : 0),
      reordered_(input_factors_.size()),
      fft_input_(together_ * pitch_),
      fft_output_(together_ * pitch_) {
    if (response_.size() > 0) {
        inverse_fft_.emplace(sets_, reduction_.fft_size, false, true, 1);
    }
}

template <class T>
void NativeLines<T>::read_line(const std::byte* input, T* elements) const {
    const bool has_factors = input_factors_.size() > 0;
    T* unweighted = has_factors ? reordered_.data() : elements;
    const T* samples = reinterpret_cast<const T*>(input);
    if (reduction_.input.segments.empty()) {
        reader_.read_complex(input, 1, problem_.used_samples(), unweighted);
    } else if (converted_.size() > 0) {
        reader_.read(input, 1, converted_.size(), converted_.data());
        samples = converted_.data();
    }
    const auto parts = static_cast<std::ptrdiff_t>(input_parts_);
    for (const Segment& segment : reduction_.input.segments) {
        copy_scaled(samples + segment.sample, segment.step, segment.count, static_cast<T>(segment.sign),
                    unweighted + first_scalar(segment, parts), parts);
    }
    if (has_factors) {
        const auto multiply = parts == 2 ? sets_.front().multiply_complex : sets_.front().multiply;
        multiply(unweighted, input_factors_.data(), reduction_.input.factors, elements);
    }
}

template <class T>
void NativeLines<T>::write_line(T* elements, T scale, std::byte* output) const {
    T* samples = reinterpret_cast<T*>(output);
    if (output_factors_.size() > 0) {
        sets_.front().multiply_complex(elements, output_factors_.data(), reduction_.output.factors, elements);
    }
    const auto parts = static_cast<std::ptrdiff_t>(output_parts_);
    for (const Segment& segment : reduction_.output.segments) {
        copy_scaled(elements + first_scalar(segment, parts), parts, segment.count, scale * static_cast<T>(segment.sign),
                    samples + segment.sample, segment.step);
    }
    if (problem_.detect != Detect::none) {
        sets_.front().detect(elements, problem_.detect, problem_.points, samples);
    } else if (reduction_.output.segments.empty()) {
        std::memcpy(output, elements, output_line_bytes_);
    }
}

// In place, lines that grow are taken from the last to the first, so that no output overwrites unread input.
// The lines' own sizes decide, since interleaved integers arrive here already converted.
template <class T>
void NativeLines<T>::run(const std::byte* input, std::byte* output, std::size_t lines, T scale) const {
    const bool backwards = input == output && output_line_bytes_ > input_line_bytes_;
    T* bins = fft_output_.data();
    for (std::size_t done = 0; done < lines; done += together_) {
        const std::size_t count = std::min(together_, lines - done);
        const std::size_t first = backwards ? lines - done - count : done;
        for (std::size_t i = 0; i < count; ++i) {
            read_line(input + (first + i) * input_line_bytes_, &fft_input_[i * pitch_]);
        }
        fft_.run(fft_input_.data(), pitch_, count, bins, pitch_);
        if (inverse_fft_) {
            for (T* line = bins; line < bins + count * pitch_; line += pitch_) {
                sets_.front().multiply_complex(line, response_.data(), reduction_.fft_size, line);
            }
            inverse_fft_->run(bins, pitch_, count, bins, pitch_);
        }
        for (std::size_t i = 0; i < count; ++i) {
            write_line(bins + i * pitch_, scale, output + (first + i) * output_line_bytes_);
        }
    }
}

template class NativeLines<float>;
template class NativeLines<double>;

}  // namespace clsignal::derived
