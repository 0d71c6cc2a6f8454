#include "fir/native_segments.hpp"

#include <algorithm>
#include <numeric>

#include "fir/problem.hpp"

namespace clsignal::fir {

template <class T>
std::size_t NativeSegments<T>::folds_for(const native::Loops<T>& loops, std::size_t size, const Dimensions& dimensions,
                                         std::size_t decimation) {
    return dimensions.parts == 2 && size % loops.lanes == 0 ? std::gcd(decimation, size / loops.lanes) : 1;
}

template <class T>
double NativeSegments<T>::cycles(fft::InstructionSets<T> sets, std::size_t size, const Dimensions& dimensions,
                                 std::size_t decimation) {
    const double forward = fft::native_line_cycles(sets, size, dimensions.parts == 1);
    const std::size_t folded_size = size / folds_for(sets.front(), size, dimensions, decimation);
    const double inverse = fft::native_line_cycles(sets, folded_size, dimensions.parts == 1);
    const double product_and_copy =
        4 * static_cast<double>(size * dimensions.parts) / static_cast<double>(sets.front().lanes);
    const auto inputs = static_cast<double>(dimensions.inputs);
    return inputs * forward + static_cast<double>(dimensions.branches) * (inverse + inputs * product_and_copy);
}

template <class T>
NativeSegments<T>::NativeSegments(fft::InstructionSets<T> sets, const Dimensions& dimensions, std::size_t largest_size,
                                  std::size_t decimation)
    : loops_(&sets.front()),
      dimensions_(dimensions),
      decimation_(decimation),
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
                cycles(sets, size, dimensions, decimation) <= direct_cycles_ * static_cast<double>(size - overlap_)) {
                add_size(sets, size);
            }
        }
    }
    add_size(sets, largest_size);
}

template <class T>
void NativeSegments<T>::add_size(fft::InstructionSets<T> sets, std::size_t size) {
    const bool is_real = dimensions_.parts == 1;
    const std::size_t folds = folds_for(*loops_, size, dimensions_, decimation_);
    sizes_.push_back({size, size - overlap_, folds, cycles(sets, size, dimensions_, decimation_),
                      fft::NativeLine<T>(sets, size, is_real, false, 1),
                      fft::NativeLine<T>(sets, size / folds, is_real, true, 1),
                      native::Array<T>(2 * dimensions_.responses() * bins_of(size))});
}

template <class T>
void NativeSegments<T>::set_taps(const stream::Taps& taps) {
    for (const Size& size : sizes_) {
        for (std::size_t response = 0; response < dimensions_.responses(); ++response) {
            compute_response(size.forward, taps.filters[response], 0, overlap_ + 1, dimensions_.parts,
                             std::span(filtered_.data(), size.size * dimensions_.parts),
                             &size.responses[2 * response * bins_of(size.size)], overlap_);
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
        run_segment(*size, inputs, done, count, frames, outputs);
        done += count;
        if (done < frames && frames - done < size->step) {
            size = cheapest_for(frames - done);
        }
    }
    direct.run(inputs, done, frames - done, outputs);
}

template <class T>
T* NativeSegments<T>::filtered_spectrum(const Size& size, const T* responses, bool is_last_branch) const {
    const std::size_t folded_bins = bins_of(size.size) / size.folds;
    const std::size_t rows = dimensions_.inputs * size.folds;
    T* filtered = is_last_branch ? spectra_.data() : filtered_.data();
    loops_->multiply_complex(spectra_.data(), responses, folded_bins, filtered);
    if (rows > 1) {
        loops_->add_complex_products(&spectra_[2 * folded_bins], responses + 2 * folded_bins, rows - 1, folded_bins,
                                     filtered);
    }
    return filtered;
}

// The segment's new frames begin at its first output. The responses are advanced by the overlap, so that the inverse
// FFT begins with that output too.
template <class T>
void NativeSegments<T>::run_segment(const Size& size, const NativeInputs<T>& inputs, std::size_t frame,
                                    std::size_t frames, std::size_t tile_frames,
                                    const NativeOutputs<T>& outputs) const {
    const std::size_t first_output = outputs.outputs_before(frame);
    const std::size_t count = outputs.outputs_before(frame + frames) - first_output;
    if (count == 0) {
        return;
    }
    const std::size_t parts = dimensions_.parts;
    const std::size_t bins = bins_of(size.size);
    const std::size_t first_frame = outputs.first + first_output * decimation_;
    for (std::size_t input = 0; input < dimensions_.inputs; ++input) {
        T* row = inputs.start + input * inputs.pitch;
        std::fill(row + tile_frames * parts, row + std::max(tile_frames, first_frame + size.step) * parts, T{});
        size.forward.run(row + first_frame * parts - overlap_ * parts, &spectra_[2 * input * bins]);
    }
    for (std::size_t branch = 0; branch < dimensions_.branches; ++branch) {
        const T* responses = &size.responses[2 * dimensions_.first_response(inputs.channel, branch) * bins];
        T* filtered = filtered_spectrum(size, responses, branch + 1 == dimensions_.branches);
        size.inverse.run(filtered, filtered);
        outputs.put_outputs(branch, first_output, filtered, count, decimation_ / size.folds);
    }
}

template class NativeSegments<float>;
template class NativeSegments<double>;

}  // namespace clsignal::fir
