// The latest input of a stream, kept from call to call.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "call/view.hpp"
#include "clsignal/types.hpp"
#include "stream/host_rows.hpp"

namespace clsignal::stream {

/// A history has a row of held() samples for each channel, oldest first.
/// The samples are on the device or in host memory, wherever the latest call ran.
///
/// On the device there is no gap between the rows.
/// The device has two buffers, so that a kernel can read the present history while it writes the next.
class History {
public:
    /// An empty history with a capacity of zero.
    History(SampleType type, std::size_t rows) : type_(type), rows_(rows) {}

    /// Returns a history with the same contents and a capacity of at least `frames` frames.
    [[nodiscard]] History grown(runtime::Engine& engine, std::size_t frames) const;
    /// Returns a history with the same contents that native calls can use.
    /// Its rows have `room` frames after their end, and keep the capacity and `margin` more frames before their end.
    [[nodiscard]] History with_host_rows(std::size_t room, std::size_t margin = 0) const;

    /// Moves the samples to the memory of the path that is about to run, unless they are there.
    /// A move to the host waits for the device. A move to the device is queued.
    void move_to_path(runtime::Engine& engine, bool is_native) {
        if (is_native != is_on_host_) {
            is_native ? move_to_host(engine) : move_to_device(engine);
        }
    }

    [[nodiscard]] std::size_t held() const { return held_; }
    /// The oldest sample of the first row.
    [[nodiscard]] call::View oldest() const;
    void clear();

    // For an operator that writes the next history itself.

    [[nodiscard]] const runtime::Memory* present() const { return buffers_[0].get(); }
    [[nodiscard]] const runtime::Memory* next() const { return buffers_[1].get(); }
    /// Before the held frames, a row has older input or zeros.
    [[nodiscard]] HostRows& host_rows() const { return *host_; }
    /// The length of the next history, in frames, after a call of `frames` frames.
    [[nodiscard]] std::size_t held_after(std::size_t frames) const { return std::min(capacity_, held_ + frames); }
    /// Makes the next history the present one.
    void advance(std::size_t frames);

    // For an operator that fills the history by copies. The history must have one row, of the input's type.

    runtime::CompletionPtr append(runtime::Engine& engine, const call::View& input, std::size_t frames);
    /// Drops the oldest `frames`, which must be at most held().
    runtime::CompletionPtr drop_oldest(runtime::Engine& engine, std::size_t frames);

private:
    [[nodiscard]] std::size_t sample_bytes() const;
    [[nodiscard]] std::size_t frame_bytes() const { return rows_ * sample_bytes(); }
    [[nodiscard]] std::byte* oldest_on_host(std::size_t row) const;
    void move_to_host(runtime::Engine& engine);
    void move_to_device(runtime::Engine& engine);

    SampleType type_;
    std::size_t rows_;
    std::array<runtime::MemoryPtr, 2> buffers_{};
    std::shared_ptr<HostRows> host_;
    bool is_on_host_ = false;
    std::size_t capacity_ = 0;
    std::size_t held_ = 0;
};

}  // namespace clsignal::stream
