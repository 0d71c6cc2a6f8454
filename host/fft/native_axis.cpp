#include "fft/native_axis.hpp"

#include <algorithm>
#include <cstring>

#include "fft/radices.hpp"
#include "math/integers.hpp"
#include "native/samples.hpp"

namespace clsignal::fft {

template <class T>
NativeAxis<T>::NativeAxis(InstructionSets<T> sets, std::size_t planes, std::size_t size, std::size_t width,
                          bool inverse)
    : loops_(&*std::ranges::find_if(sets, [width](const native::Loops<T>& loops) { return loops.lanes < 2 * width; })),
      planes_(planes),
      size_(size),
      width_(width) {
    if (math::is_smooth(size, largest_prime_radix)) {
        work_ = native::Array<T>(column_.emplace(*loops_, size, inverse).layout().pitch);
        last_columns_ = native::Array<T>(width % loops_->lanes == 0 ? 0 : 2 * loops_->lanes * size);
    } else {
        line_.emplace(sets, size, inverse, 1);
        work_ = native::Array<T>(2 * size);
    }
}

template <class T>
void NativeAxis<T>::run(T* array) const {
    for (std::size_t plane = 0; plane < planes_; ++plane) {
        T* matrix = array + 2 * plane * size_ * width_;
        if (column_) {
            run_vectors(matrix);
        } else {
            run_lines(matrix);
        }
    }
}

template <class T>
void NativeAxis<T>::run_vectors(T* matrix) const {
    const std::size_t lanes = loops_->lanes;
    for (std::size_t first = 0; first < width_; first += lanes) {
        const std::size_t count = std::min(lanes, width_ - first);
        T* top = matrix + 2 * first;
        loops_->load_column(column_->layout(), top, 2 * width_, count, work_.data());
        column_->split(work_.data());
        if (count == lanes) {
            column_->finish(work_.data(), top, 2 * width_);
            continue;
        }
        column_->finish(work_.data(), last_columns_.data(), 2 * lanes);
        for (std::size_t row = 0; row < size_; ++row) {
            std::memcpy(top + 2 * row * width_, &last_columns_[2 * row * lanes], 2 * count * sizeof(T));
        }
    }
}

template <class T>
void NativeAxis<T>::run_lines(T* matrix) const {
    constexpr std::size_t bytes = 2 * sizeof(T);
    for (std::size_t column = 0; column < width_; ++column) {
        native::copy_samples(matrix + 2 * column, width_ * bytes, size_, bytes, work_.data(), bytes);
        line_->run(work_.data(), 0, 1, work_.data(), 0);
        native::copy_samples(work_.data(), bytes, size_, bytes, matrix + 2 * column, width_ * bytes);
    }
}

template class NativeAxis<float>;
template class NativeAxis<double>;

}  // namespace clsignal::fft
