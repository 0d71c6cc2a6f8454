#include "fir/native_direct.hpp"

#include <algorithm>

#include "stream/partial_sums.hpp"

namespace clsignal::fir {
namespace {

// The results that are computed at a time, which stay in the first-level cache between two passes.
constexpr std::size_t direct_piece = 1024;

}  // namespace

stream::Taps split_into_parts(const stream::Taps& taps) {
    stream::Taps parts{.longest = taps.longest};
    for (const Values& filter : taps.filters) {
        Values real;
        Values imaginary;
        for (const std::complex<double>& tap : filter) {
            real.emplace_back(tap.real());
            imaginary.emplace_back(tap.imag());
        }
        parts.filters.push_back(std::move(real));
        parts.filters.push_back(std::move(imaginary));
    }
    return parts;
}

// A core does nearly two multiply-adds in each cycle.
template <class T>
double NativeDirect<T>::cycles(const native::Loops<T>& loops, std::size_t taps, std::size_t scalars_per_tap) {
    return 0.55 * static_cast<double>((taps + 3) * scalars_per_tap) / static_cast<double>(loops.lanes);
}

template <class T>
NativeDirect<T>::NativeDirect(const native::Loops<T>& loops, const stream::Taps& taps, std::size_t parts,
                              std::size_t dot_decimation)
    : loops_(&loops),
      parts_(parts),
      length_(taps.longest),
      branches_(taps.filters.size()),
      is_complex_(taps.is_complex),
      // A short filter is one sum, so that a few last taps do not take a pass of their own.
      partial_sum_(2 * stream::partial_sum_length(length_)),
      staged_(direct_piece * parts),
      imaginary_(is_complex_ ? staged_.size() : 0) {
    const stream::Taps real_taps = is_complex_ ? split_into_parts(taps) : taps;
    if (dot_decimation > 0) {
        dots_.emplace(loops, real_taps, parts, 1, dot_decimation);
        return;
    }
    stream::TapLayout layout;
    for (std::size_t tap = length_; tap-- > 0;) {
        layout.add(tap);
    }
    reversed_ = stream::native_taps<T>(real_taps, layout, 1);
}

template <class T>
void NativeDirect<T>::filter_with_real_taps(std::size_t filter, const T* samples, std::size_t count, T* to) const {
    if (dots_) {
        dots_->filter(filter, samples, 0, count, to);
        return;
    }
    const T* window = samples - (length_ - 1) * parts_;
    for (std::size_t tap = 0; tap < length_; tap += partial_sum_) {
        const std::span<const T> taps(&reversed_[filter * length_ + tap], std::min(partial_sum_, length_ - tap));
        loops_->filter(window + tap * parts_, parts_, taps, tap > 0, count * parts_, to);
    }
}

template <class T>
void NativeDirect<T>::filter_branch(std::size_t branch, const T* samples, std::size_t count, T* to) const {
    if (!is_complex_) {
        filter_with_real_taps(branch, samples, count, to);
        return;
    }
    filter_with_real_taps(2 * branch, samples, count, to);
    filter_with_real_taps(2 * branch + 1, samples, count, imaginary_.data());
    loops_->add_times_i(imaginary_.data(), count, to);
}

template <class T>
void NativeDirect<T>::run(const T* samples, std::size_t frame, std::size_t frames,
                          const NativeOutputs<T>& outputs) const {
    // Dot products give only the outputs. The other loop gives a result at every frame.
    const bool gives_outputs = dots_ || outputs.decimation == 1;
    const std::size_t begin = gives_outputs ? outputs.outputs_before(frame) : frame;
    const std::size_t end = gives_outputs ? outputs.outputs_before(frame + frames) : frame + frames;
    for (std::size_t next = begin; next < end; next += direct_piece) {
        const std::size_t count = std::min(direct_piece, end - next);
        const T* newest = samples + (gives_outputs ? outputs.first + next * outputs.decimation : next) * parts_;
        for (std::size_t branch = 0; branch < branches_; ++branch) {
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
