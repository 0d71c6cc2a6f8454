// Native FFTs along an axis that is not the last axis of a packed complex array.
#pragma once

#include <cstddef>
#include <optional>

#include "fft/native_line.hpp"

namespace clsignal::fft {

/// The array is `planes` matrices of `size` rows and `width` columns. Each column is transformed in place, unscaled.
/// Neighbouring columns share a vector, unless `size` has a large prime factor.
template <class T>
class NativeAxis {
public:
    NativeAxis(InstructionSets<T> sets, std::size_t planes, std::size_t size, std::size_t width, bool inverse);

    void run(T* array) const;

private:
    void run_vectors(T* matrix) const;
    void run_lines(T* matrix) const;

    const native::Loops<T>* loops_;
    std::size_t planes_;
    std::size_t size_;
    std::size_t width_;
    std::optional<NativeColumn<T>> column_;
    std::optional<ComplexLine<T>> line_;
    native::Array<T> work_;
    native::Array<T> last_columns_;  ///< The bins of the columns that do not fill a vector.
};

}  // namespace clsignal::fft
