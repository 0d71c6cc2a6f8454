#include "stream/host_rows.hpp"

#include <cstring>

#include "math/integers.hpp"

namespace clsignal::stream {
namespace {

// A multiple of the frames in any vector.
constexpr std::size_t vector_frames = 16;

}  // namespace

// A polyphase filter's taps are padded to whole vectors, so its window starts up to one vector earlier.
// A row has space for a second history, so that moving the history costs at most one more copy of each frame.
HostRows::HostRows(std::size_t rows, std::size_t sample_bytes, std::size_t kept, std::size_t room)
    : rows_(rows),
      sample_bytes_(sample_bytes),
      kept_(math::round_up(kept, vector_frames) + vector_frames),
      length_(2 * kept_ + math::round_up(room, vector_frames)),
      end_(kept_),
      samples_(rows * length_ * sample_bytes) {}

void HostRows::clear() {
    end_ = kept_;
    for (std::size_t row = 0; row < rows_; ++row) {
        std::memset(end_of(row) - kept_ * sample_bytes_, 0, kept_ * sample_bytes_);
    }
}

void HostRows::move_to_start() {
    for (std::size_t row = 0; row < rows_; ++row) {
        std::memmove(&samples_[row * length_ * sample_bytes_], end_of(row) - kept_ * sample_bytes_,
                     kept_ * sample_bytes_);
    }
    end_ = kept_;
}

}  // namespace clsignal::stream
