// A Reduction on the calling thread, for contiguous lines.
#pragma once

#include <cstddef>
#include <optional>

#include "derived/reduction.hpp"
#include "fft/native_line.hpp"
#include "native/samples.hpp"

namespace clsignal::derived {

template <class T>
class NativeLines {
public:
    NativeLines(const runtime::DeviceFacts& facts, const Problem& problem, const Tables& tables, double zero_point);

    /// `output` may start at `input`. Only a DCT or a DST has a `scale` other than 1.
    void run(const std::byte* input, std::byte* output, std::size_t lines, T scale) const;

    [[nodiscard]] std::size_t scratch_bytes() const {
        return converted_.bytes() + reordered_.bytes() + fft_input_.bytes() + fft_output_.bytes();
    }

private:
    void read_line(const std::byte* input, T* elements) const;
    void write_line(T* elements, T scale, std::byte* output) const;

    Problem problem_;
    Reduction reduction_;
    std::size_t input_line_bytes_;
    std::size_t output_line_bytes_;
    std::size_t input_parts_;   ///< The parts of an element that enters the FFT.
    std::size_t output_parts_;  ///< The parts of an element that leaves the FFT.
    std::size_t pitch_;         ///< The scalars from one line's elements to the next line's.
    std::size_t together_;      ///< The short lines that take each step together.
    fft::InstructionSets<T> sets_;
    native::SampleReader reader_;
    fft::NativeLine<T> fft_;
    std::optional<fft::NativeLine<T>> inverse_fft_;  ///< The second half of a convolution.
    native::Array<T> input_factors_;
    native::Array<T> response_;
    native::Array<T> output_factors_;
    native::Array<T> converted_;
    /// The parts of `reordered_` and `fft_input_` that no sample reaches are never written, and so stay zero.
    native::Array<T> reordered_;
    native::Array<T> fft_input_;
    native::Array<T> fft_output_;
};

}  // namespace clsignal::derived
