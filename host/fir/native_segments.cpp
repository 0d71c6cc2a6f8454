#include "fir/native_segments.hpp"

#include <algorithm>

#include "fir/problem.hpp"

namespace clsignal::fir {

template <class T>
double NativeSegments<T>::cycles(fft::InstructionSets<T> sets, std::size_t size, const Dimensions& dimensions) {
    const double transform = fft::native_line_cycles(sets, size, dimensions.parts == 1);
    const double product_and_copy =
        4 * static_cast<double>(size * dimensions.parts) / static_cast<double>(sets.front().lanes);
    const auto inputs = static_cast<double>(dimensions.inputs);
    return inputs * transform + static_cast<double>(dimensions.branches) * (transform + inputs * product_and_copy);
}

template <class T>
NativeSegments<T>::NativeSegments(fft::InstructionSets<T> sets, const Dimensions& dimensions, std::size_t largest_size)
    : loops_(&sets.front()),
      dimensions_(dimensions),
      overlap_(dimensions.taps - 1),
      direct_cycles_(NativeDirect<T>::cycles(*loops_, dimensions)),
      spectra_(2 * dimensions.inputs * bins_of(largest_size)),
      filtered_(2 * bins_of(largest_size)) {
    // Smaller sizes are left out where their tables would take long to make.
    const std::size_t most_smaller_points = dimensions.inputs * dimensions.tap_sets > 1 ? 1 << 18 : 1 << 14;
    for (std::size_t power = min_fft_size;
         power < largest_size && power * dimensions.responses() <= most_smaller_points; power *= 2) {
        for (const std::size_t size : {power, power / 4 * 5, power / 2 * 3}) {
            if (size > overlap_ &&
                cycles(sets, size, dimensions) <= direct_cycles_ * static_cast<double>(size - overlap_)) {
                add_size(sets, size);
            }
        }
    }
    add_size(sets, largest_size);
}

template <class T>
void NativeSegments<T>::add_size(fft::InstructionSets<T> sets, std::size_t size) {
    const bool is_real = dimensions_.parts == 1;
    sizes_.push_back({size, size - overlap_, cycles(sets, size, dimensions_),
                      fft::NativeLine<T>(sets, size, is_real, false, 1),
                      fft::NativeLine<T>(sets, size, is_real, true, 1),
                      native::Array<T>(2 * dimensions_.responses() * bins_of(size))});
}

template <class T>
void NativeSegments<T>::set_taps(const stream::Taps& taps) {
    for (const Size& size : sizes_) {
        for (std::size_t response = 0; response < dimensions_.responses(); ++response) {
            compute_response(size.forward, taps.filters[response], 0, overlap_ + 1, dimensions_.parts,
                             std::span(filtered_.data(), size.size * dimensions_.parts),
                             &size.responses[2 * response * bins_of(size.size)]);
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
void NativeSegments<T>::run(const NativeInputs<T>& inputs, std::size_t frames, const NativeOutputs<T>& outputs,
                            const NativeDirect<T>& direct) {
    if (frames != latest_frames_) {
        latest_frames_ = frames;
        latest_size_ = cheapest_for(frames);
    }
    const Size* size = latest_size_;
    std::size_t done = 0;
    while (size != nullptr && done < frames) {
        const std::size_t count = std::min(size->step, frames - done);
        run_segment(*size, inputs, done, count, outputs);
        done += count;
        if (done < frames && frames - done < size->step) {
            size = cheapest_for(frames - done);
        }
    }
    direct.run(inputs, done, frames - done, outputs);
}

template <class T>
void NativeSegments<T>::run_segment(const Size& size, const NativeInputs<T>& inputs, std::size_t frame,
                                    std::size_t frames, const NativeOutputs<T>& outputs) const {
    const std::size_t parts = dimensions_.parts;
    const std::size_t bins = bins_of(size.size);
    for (std::size_t input = 0; input < dimensions_.inputs; ++input) {
        T* fresh = inputs.start + input * inputs.pitch + frame * parts;
        std::fill(fresh + frames * parts, fresh + size.step * parts, T{});
        size.forward.run(fresh - overlap_ * parts, &spectra_[2 * input * bins]);
    }
    for (std::size_t branch = 0; branch < dimensions_.branches; ++branch) {
        T* filtered = branch + 1 == dimensions_.branches ? spectra_.data() : filtered_.data();
        const T* responses = &size.responses[2 * dimensions_.first_response(inputs.channel, branch) * bins];
        loops_->multiply_complex(spectra_.data(), responses, bins, filtered);
        if (dimensions_.inputs > 1) {
            loops_->add_complex_products(&spectra_[2 * bins], responses + 2 * bins, dimensions_.inputs - 1, bins,
                                         filtered);
        }
        size.inverse.run(filtered, filtered);
        outputs.put_frames(branch, frame, filtered + overlap_ * parts, frames);
    }
}

template class NativeSegments<float>;
template class NativeSegments<double>;

}  // namespace clsignal::fir
