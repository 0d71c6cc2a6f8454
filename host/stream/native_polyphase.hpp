// A native polyphase filter with real taps, which computes each output as one dot product.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "math/integers.hpp"
#include "native/array.hpp"
#include "native/loops.hpp"
#include "stream/tap_table.hpp"

namespace clsignal::stream {

/// An estimate of the cycles for one output whose window has `scalars` scalars.
/// The outputs of a phase share their loads if a call has enough of them. See DotComb in native/dots-inl.hpp.
inline double native_dot_cycles(std::size_t scalars, std::size_t lanes, std::size_t outputs_of_each_phase) {
    constexpr std::size_t outputs_that_share = 32;
    const std::size_t vectors = math::ceil_div(scalars, lanes);
    const bool shares_loads =
        lanes > 2 && outputs_of_each_phase >= outputs_that_share && vectors <= native::longest_comb_vectors;
    return shares_loads ? 7 + 0.58 * static_cast<double>(vectors) : 10 + 1.5 * static_cast<double>(vectors);
}

template <class T>
class NativePolyphase {
public:
    /// `parts` is 1 for real samples, and 2 for complex samples.
    NativePolyphase(const native::Loops<T>& loops, const Taps& taps, std::size_t parts, std::size_t up,
                    std::size_t down)
        : loops_(&loops),
          parts_(parts),
          up_(up),
          down_(down),
          length_(math::round_up(math::ceil_div(taps.longest, up) * parts, loops.lanes)) {
        TapLayout layout;
        for (std::size_t phase = 0; phase < up; ++phase) {
            for (std::size_t scalar = length_; scalar-- > 0;) {
                layout.add(scalar / parts * up + phase);
            }
        }
        taps_ = native_taps<T>(taps, layout, 1);
    }

    /// Writes `count` outputs of one filter of the bank.
    /// The first output lies `position` upsampled samples after the frame at `samples`. `position` is above -up.
    void filter(std::size_t number, const T* samples, std::int64_t position, std::size_t count, T* to) const {
        const std::size_t from_frame_before = static_cast<std::size_t>(position) + up_;
        const T* window_end = samples + from_frame_before / up_ * parts_;
        loops_->dots({&taps_[number * up_ * length_], length_, parts_, up_, down_, from_frame_before % up_, count},
                     window_end - length_, to);
    }

private:
    const native::Loops<T>* loops_;
    std::size_t parts_;
    std::size_t up_;
    std::size_t down_;
    std::size_t length_;  ///< The scalars of each phase's taps.
    native::Array<T> taps_;
};

}  // namespace clsignal::stream
