// The latest input of a stream, kept on the device from call to call.
#pragma once

#include <array>
#include <cstddef>

#include "call/view.hpp"
#include "clsignal/types.hpp"

namespace clsignal::stream {

/// A history has a row of held() samples for each channel, oldest first, with no gap between the rows.
/// The history is double-buffered, so that a kernel can read the present history while it writes the next.
class History {
public:
    /// An empty history with a capacity of zero.
    History(SampleType type, std::size_t rows) : type_(type), rows_(rows) {}

    /// Returns a history with the same contents and a capacity of at least `frames` frames.
    [[nodiscard]] History grown(runtime::Engine& engine, std::size_t frames) const;

    [[nodiscard]] const runtime::Memory* present() const { return buffers_[0].get(); }
    [[nodiscard]] std::size_t held() const { return held_; }
    void clear() { held_ = 0; }

    // For an operator whose kernel writes the next history.

    [[nodiscard]] const runtime::Memory* next() const { return buffers_[1].get(); }
    /// The length of the next history, in frames, after a call of `frames` frames.
    [[nodiscard]] std::size_t held_after(std::size_t frames) const;
    /// Makes the next history the present one.
    void advance(std::size_t frames);

    // For an operator that fills the history by buffer copies. The history must have one row, of the input's type.

    runtime::CompletionPtr append(runtime::Engine& engine, const call::View& input, std::size_t frames);
    /// Drops the oldest `frames`, which must be fewer than held().
    runtime::CompletionPtr drop_oldest(runtime::Engine& engine, std::size_t frames);

private:
    [[nodiscard]] std::size_t frame_bytes() const;

    SampleType type_;
    std::size_t rows_;
    std::array<runtime::MemoryPtr, 2> buffers_{};
    std::size_t capacity_ = 0;
    std::size_t held_ = 0;
};

}  // namespace clsignal::stream
