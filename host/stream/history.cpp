#include "stream/history.hpp"

#include <algorithm>
#include <utility>

#include "common/fail.hpp"
#include "common/sample_format.hpp"

namespace clsignal::stream {

std::size_t History::frame_bytes() const { return rows_ * format_of(type_).bytes(); }

History History::grown(runtime::Engine& engine, std::size_t frames) const {
    // Kernels count the history's samples in 32 bits.
    constexpr std::size_t most_samples = std::size_t{1} << 31;
    if (frames <= capacity_) {
        return *this;
    }
    if (frames * rows_ > most_samples) {
        refuse("{} taps in each of {} channels need a history of {} samples, but the limit is {}", frames + 1, rows_,
               frames * rows_, most_samples);
    }
    History larger = *this;
    larger.capacity_ = frames;
    for (runtime::MemoryPtr& buffer : larger.buffers_) {
        buffer = engine.allocate(frames * frame_bytes(), "the stream's history");
    }
    if (held_ > 0) {
        engine.copy(*present(), 0, *larger.present(), 0, held_ * frame_bytes());
    }
    return larger;
}

std::size_t History::held_after(std::size_t frames) const { return std::min(capacity_, held_ + frames); }

void History::advance(std::size_t frames) {
    held_ = held_after(frames);
    std::swap(buffers_[0], buffers_[1]);
}

runtime::CompletionPtr History::append(runtime::Engine& engine, const call::View& input, std::size_t frames) {
    const std::size_t bytes = frame_bytes();
    runtime::CompletionPtr done =
        engine.copy(*input.memory, input.offset * bytes, *present(), held_ * bytes, frames * bytes);
    held_ += frames;
    return done;
}

runtime::CompletionPtr History::drop_oldest(runtime::Engine& engine, std::size_t frames) {
    const std::size_t bytes = frame_bytes();
    runtime::CompletionPtr done = engine.copy(*present(), frames * bytes, *next(), 0, (held_ - frames) * bytes);
    held_ -= frames;
    std::swap(buffers_[0], buffers_[1]);
    return done;
}

}  // namespace clsignal::stream
