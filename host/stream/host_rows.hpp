// The history of a stream in host memory, for the native path.
#pragma once

#include <cstddef>

#include "native/array.hpp"

namespace clsignal::stream {

/// The delay lines: a row of samples for each channel, oldest first. New frames are written directly after the history.
/// A filter therefore finds all the input of an output in one contiguous window.
/// When the rows are full, the history moves back to their start.
class HostRows {
public:
    /// Each row keeps at least `kept` frames before its end, and has `room` frames after its end. All are zero.
    HostRows(std::size_t rows, std::size_t sample_bytes, std::size_t kept, std::size_t room);

    [[nodiscard]] std::size_t kept() const { return kept_; }

    /// The address at which the row's next frame belongs.
    [[nodiscard]] std::byte* end_of(std::size_t row) const {
        return samples_.data() + (row * length_ + end_) * sample_bytes_;
    }

    /// Makes sure that `frames` frames, at most `room`, fit after the end.
    void make_room(std::size_t frames) {
        if (end_ + frames > length_) {
            move_to_start();
        }
    }

    void advance(std::size_t frames) { end_ += frames; }

    /// Sets the kept frames to zero.
    void clear();

private:
    void move_to_start();

    std::size_t rows_;
    std::size_t sample_bytes_;
    std::size_t kept_;
    std::size_t length_;
    std::size_t end_;
    native::Array<std::byte> samples_;
};

}  // namespace clsignal::stream
