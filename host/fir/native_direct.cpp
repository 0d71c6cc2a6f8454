#include "fir/native_direct.hpp"

#include <algorithm>
#include <array>

#include "stream/partial_sums.hpp"

namespace clsignal::fir {
namespace {

// The results that are computed at a time, which stay in the first-level cache between two passes.
constexpr std::size_t direct_piece = 1024;

}  // namespace

stream::Taps split_into_parts(const stream::Taps& taps, std::size_t inputs) {
    stream::Taps parts{.filters = std::vector<Values>(2 * taps.filters.size()), .longest = taps.longest};
    for (std::size_t response = 0; response < taps.filters.size(); ++response) {
        const std::size_t real = response / inputs * 2 * inputs + response % inputs;
        for (const std::complex<double>& tap : taps.filters[response]) {
            parts.filters[real].emplace_back(tap.real());
            parts.filters[real + inputs].emplace_back(tap.imag());
        }
    }
    return parts;
}

// A core does nearly two multiply-adds in each cycle.
template <class T>
double NativeDirect<T>::cycles(const native::Loops<T>& loops, const Dimensions& dimensions) {
    const std::size_t scalars_per_tap =
        dimensions.branches * dimensions.inputs * dimensions.parts * (dimensions.complex_taps ? 2 : 1);
    return 0.55 * static_cast<double>((dimensions.taps + 3) * scalars_per_tap) / static_cast<double>(loops.lanes);
}

template <class T>
NativeDirect<T>::NativeDirect(const native::Loops<T>& loops, const Dimensions& dimensions, const stream::Taps& taps,
                              std::size_t dot_decimation)
    : loops_(&loops),
      dimensions_(dimensions),
      // A short filter is one sum, so that a few last taps do not take a pass of their own.
      partial_sum_(2 * stream::partial_sum_length(dimensions.taps)),
      staged_(direct_piece * dimensions.parts),
      imaginary_(dimensions.complex_taps ? staged_.size() : 0),
      later_dots_(dimensions.inputs > 1 ? staged_.size() : 0) {
    const stream::Taps real_taps = dimensions.complex_taps ? split_into_parts(taps, dimensions.inputs) : taps;
    if (dot_decimation > 0) {
        dots_.emplace(loops, real_taps, dimensions.parts, 1, dot_decimation);
        return;
    }
    stream::TapLayout layout;
    for (std::size_t tap = dimensions.taps; tap-- > 0;) {
        layout.add(tap);
    }
    reversed_ = stream::native_taps<T>(real_taps, layout, 1);
}

template <class T>
void NativeDirect<T>::filter_with_real_taps(std::size_t first_response, const NativeInputs<T>& inputs,
                                            std::size_t count, T* to) const {
    const std::size_t parts = dimensions_.parts;
    const std::size_t length = dimensions_.taps;
    for (std::size_t input = 0; input < dimensions_.inputs; ++input) {
        const T* samples = inputs.start + input * inputs.pitch;
        const std::size_t response = first_response + input;
        if (!dots_) {
            const T* window = samples - (length - 1) * parts;
            for (std::size_t tap = 0; tap < length; tap += partial_sum_) {
                const std::span<const T> taps(&reversed_[response * length + tap],
                                              std::min(partial_sum_, length - tap));
                loops_->filter(window + tap * parts, parts, taps, input > 0 || tap > 0, count * parts, to);
            }
        } else if (input == 0) {
            dots_->filter(response, samples, 0, count, to);
        } else {
            constexpr std::array<T, 1> unit_gain{1};
            dots_->filter(response, samples, 0, count, later_dots_.data());
            loops_->filter(later_dots_.data(), parts, unit_gain, true, count * parts, to);
        }
    }
}

template <class T>
void NativeDirect<T>::filter_branch(std::size_t branch, const NativeInputs<T>& inputs, std::size_t count, T* to) const {
    const std::size_t response = dimensions_.first_response(inputs.channel, branch);
    if (!dimensions_.complex_taps) {
        filter_with_real_taps(response, inputs, count, to);
        return;
    }
    filter_with_real_taps(2 * response, inputs, count, to);
    filter_with_real_taps(2 * response + dimensions_.inputs, inputs, count, imaginary_.data());
    loops_->add_times_i(imaginary_.data(), count, to);
}

template <class T>
void NativeDirect<T>::run(const NativeInputs<T>& inputs, std::size_t frame, std::size_t frames,
                          const NativeOutputs<T>& outputs) const {
    // Dot products give only the outputs. The other loop gives a result at every frame.
    const bool gives_outputs = dots_ || outputs.decimation == 1;
    const std::size_t begin = gives_outputs ? outputs.outputs_before(frame) : frame;
    const std::size_t end = gives_outputs ? outputs.outputs_before(frame + frames) : frame + frames;
    for (std::size_t next = begin; next < end; next += direct_piece) {
        const std::size_t count = std::min(direct_piece, end - next);
        NativeInputs<T> newest = inputs;
        newest.start += (gives_outputs ? outputs.first + next * outputs.decimation : next) * dimensions_.parts;
        for (std::size_t branch = 0; branch < dimensions_.branches; ++branch) {
            if (gives_outputs && outputs.is_contiguous()) {
                filter_branch(branch, newest, count, outputs.address(branch, next));
                continue;
            }
            filter_branch(branch, newest, count, staged_.data());
            if (gives_outputs) {
                outputs.put_outputs(branch, next, staged_.data(), count);
            } else {
                outputs.put_frames(branch, next, staged_.data(), count);
            }
        }
    }
}

template class NativeDirect<float>;
template class NativeDirect<double>;

}  // namespace clsignal::fir
