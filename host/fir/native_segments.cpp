#include "fir/native_segments.hpp"

#include <algorithm>

#include "fir/problem.hpp"

namespace clsignal::fir {

template <class T>
double NativeSegments<T>::cycles(fft::InstructionSets<T> sets, std::size_t size, std::size_t parts,
                                 std::size_t branches) {
    const double transform = fft::native_line_cycles(sets, size, parts == 1);
    const double product_and_copy = 4 * static_cast<double>(size * parts) / static_cast<double>(sets.front().lanes);
    return transform + static_cast<double>(branches) * (transform + product_and_copy);
}

template <class T>
NativeSegments<T>::NativeSegments(fft::InstructionSets<T> sets, const Dimensions& dimensions, std::size_t largest_size)
    : loops_(&sets.front()),
      parts_(dimensions.parts),
      branches_(dimensions.branches),
      overlap_(dimensions.taps - 1),
      direct_cycles_(
          NativeDirect<T>::cycles(*loops_, dimensions.taps, parts_ * branches_ * (dimensions.complex_taps ? 2 : 1))),
      spectrum_(2 * bins_of(largest_size)),
      filtered_(spectrum_.size()) {
    // Smaller sizes are left out where their tables would take long to make.
    constexpr std::size_t most_smaller_points = 1 << 14;
    for (std::size_t power = min_fft_size; power < largest_size && power * branches_ <= most_smaller_points;
         power *= 2) {
        for (const std::size_t size : {power, power / 4 * 5, power / 2 * 3}) {
            if (size > overlap_) {
                add_size(sets, size);
            }
        }
    }
    add_size(sets, largest_size);
}

template <class T>
void NativeSegments<T>::add_size(fft::InstructionSets<T> sets, std::size_t size) {
    const std::size_t step = size - overlap_;
    const double segment_cycles = cycles(sets, size, parts_, branches_);
    const bool is_largest = 2 * bins_of(size) == spectrum_.size();
    if (!is_largest && segment_cycles > direct_cycles_ * static_cast<double>(step)) {
        return;
    }
    sizes_.push_back({size, step, segment_cycles, fft::NativeLine<T>(sets, size, parts_ == 1, false, 1),
                      fft::NativeLine<T>(sets, size, parts_ == 1, true, 1),
                      native::Array<T>(2 * branches_ * bins_of(size))});
}

template <class T>
void NativeSegments<T>::set_taps(const stream::Taps& taps) {
    for (const Size& size : sizes_) {
        for (std::size_t branch = 0; branch < branches_; ++branch) {
            compute_response(size.forward, taps.filters[branch], 0, overlap_ + 1, parts_,
                             std::span(filtered_.data(), size.size * parts_),
                             &size.responses[2 * branch * bins_of(size.size)]);
        }
    }
}

template <class T>
const typename NativeSegments<T>::Size* NativeSegments<T>::cheapest_for(std::size_t frames) const {
    const Size* cheapest = nullptr;
    double least_cycles = direct_cycles_ * static_cast<double>(frames);
    for (const Size& size : sizes_) {
        const std::size_t segments = frames <= size.step ? 1 : math::ceil_div(frames, size.step);
        if (const double total = size.cycles * static_cast<double>(segments); total < least_cycles) {
            cheapest = &size;
            least_cycles = total;
        }
    }
    return cheapest;
}

template <class T>
void NativeSegments<T>::run(T* samples, std::size_t frames, const NativeOutputs<T>& outputs,
                            const NativeDirect<T>& direct) {
    if (frames != latest_frames_) {
        latest_frames_ = frames;
        latest_size_ = cheapest_for(frames);
    }
    const Size* size = latest_size_;
    std::size_t done = 0;
    while (size != nullptr && done < frames) {
        const std::size_t count = std::min(size->step, frames - done);
        run_segment(*size, samples, done, count, outputs);
        done += count;
        if (done < frames && frames - done < size->step) {
            size = cheapest_for(frames - done);
        }
    }
    direct.run(samples, done, frames - done, outputs);
}

template <class T>
void NativeSegments<T>::run_segment(const Size& size, T* samples, std::size_t frame, std::size_t frames,
                                    const NativeOutputs<T>& outputs) const {
    const std::size_t bins = bins_of(size.size);
    T* fresh = samples + frame * parts_;
    std::fill(fresh + frames * parts_, fresh + size.step * parts_, T{});
    size.forward.run(fresh - overlap_ * parts_, spectrum_.data());
    for (std::size_t branch = 0; branch < branches_; ++branch) {
        T* filtered = branch + 1 == branches_ ? spectrum_.data() : filtered_.data();
        loops_->multiply_complex(spectrum_.data(), &size.responses[2 * branch * bins], bins, filtered);
        size.inverse.run(filtered, filtered);
        outputs.put_frames(branch, frame, filtered + overlap_ * parts_, frames);
    }
}

template class NativeSegments<float>;
template class NativeSegments<double>;

}  // namespace clsignal::fir
