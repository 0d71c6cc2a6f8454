// A native polyphase filter that runs each phase as a direct-form filter along time.
// The lanes then hold outputs, so no sum crosses lanes, but `down` times too many outputs are computed.
// That suits small ratios with long filters, such as the sharp stage of a resampler at any ratio.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "math/integers.hpp"
#include "native/samples.hpp"
#include "stream/tap_table.hpp"

namespace clsignal::multirate {

template <class T>
class NativePhases {
public:
    /// The arguments are those of stream::NativePolyphase. A call has at most `most_outputs` outputs.
    NativePhases(const native::Loops<T>& loops, const stream::Taps& taps, std::size_t parts, std::size_t up,
                 std::size_t down, std::size_t most_outputs)
        : loops_(&loops),
          parts_(parts),
          up_(up),
          down_(down),
          length_(math::ceil_div(taps.longest, up)),
          of_one_phase_(math::ceil_div(most_outputs, up) * down * parts) {
        stream::TapLayout layout;
        for (std::size_t entry = 0; entry < up * length_; ++entry) {
            layout.add((length_ - 1 - entry % length_) * up + entry / length_);
        }
        taps_ = stream::native_taps<T>(taps, layout, 1);
    }

    /// Whether `count` outputs give every phase a whole vector.
    [[nodiscard]] bool fills_vectors(std::size_t count) const {
        return count >= up_ && ((count / up_ - 1) * down_ + 1) * parts_ >= loops_->lanes;
    }

    /// As stream::NativePolyphase::filter(). Outputs that are `up` apart have the same phase.
    void filter(std::size_t number, const T* samples, std::int64_t position, std::size_t count, T* to) const {
        const std::size_t bytes = parts_ * sizeof(T);
        for (std::size_t first = 0; first < std::min(up_, count); ++first) {
            const std::size_t from_frame_before = static_cast<std::size_t>(position) + up_ + first * down_;
            const T* window_end = samples + from_frame_before / up_ * parts_;
            const T* row = &taps_[(number * up_ + from_frame_before % up_) * length_];
            const std::size_t outputs = math::ceil_div(count - first, up_);
            loops_->filter(window_end - length_ * parts_, parts_, {row, length_}, false,
                           ((outputs - 1) * down_ + 1) * parts_, of_one_phase_.data());
            native::copy_samples(of_one_phase_.data(), down_ * bytes, outputs, bytes, to + first * parts_, up_ * bytes);
        }
    }

private:
    const native::Loops<T>* loops_;
    std::size_t parts_;
    std::size_t up_;
    std::size_t down_;
    std::size_t length_;  ///< The taps of each phase.
    native::Array<T> taps_;
    native::Array<T> of_one_phase_;
};

}  // namespace clsignal::multirate
