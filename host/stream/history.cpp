#include "stream/history.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "common/fail.hpp"
#include "common/sample_format.hpp"

namespace clsignal::stream {

std::size_t History::sample_bytes() const { return format_of(type_).bytes(); }

std::byte* History::oldest_on_host(std::size_t row) const { return host_->end_of(row) - held_ * sample_bytes(); }

call::View History::oldest() const {
    return is_on_host_ ? call::View::on_host(oldest_on_host(0)) : call::View{present()};
}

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
    engine.require_allocatable(frames * frame_bytes(), "the stream's history");
    History larger = *this;
    larger.capacity_ = frames;
    if (engine.has_device()) {
        for (runtime::MemoryPtr& buffer : larger.buffers_) {
            buffer = engine.allocate(frames * frame_bytes(), "the stream's history");
        }
    }
    if (held_ > 0 && !is_on_host_) {
        engine.copy(*present(), 0, *larger.present(), 0, held_ * frame_bytes());
    }
    return larger;
}

// The rows may have older frames than those that are held. A longer filter must not see those frames.
History History::with_host_rows(std::size_t room, std::size_t margin) const {
    History larger = *this;
    larger.host_ = std::make_shared<HostRows>(rows_, sample_bytes(), capacity_ + margin, room);
    for (std::size_t row = 0; is_on_host_ && row < rows_; ++row) {
        std::memcpy(larger.oldest_on_host(row), oldest_on_host(row), held_ * sample_bytes());
    }
    return larger;
}

void History::move_to_host(runtime::Engine& engine) {
    host_->clear();
    if (held_ > 0) {
        std::vector<std::byte> packed(held_ * frame_bytes());
        engine.wait(engine.read(*present(), 0, packed.data(), packed.size()));
        for (std::size_t row = 0; row < rows_; ++row) {
            std::memcpy(oldest_on_host(row), &packed[row * held_ * sample_bytes()], held_ * sample_bytes());
        }
    }
    is_on_host_ = true;
}

void History::move_to_device(runtime::Engine& engine) {
    if (held_ > 0) {
        std::vector<std::byte> packed(held_ * frame_bytes());
        for (std::size_t row = 0; row < rows_; ++row) {
            std::memcpy(&packed[row * held_ * sample_bytes()], oldest_on_host(row), held_ * sample_bytes());
        }
        engine.write(*present(), std::move(packed));
    }
    is_on_host_ = false;
}

// An empty history needs no move, and the next native call clears the host's rows.
void History::clear() {
    held_ = 0;
    is_on_host_ = false;
}

void History::advance(std::size_t frames) {
    held_ = held_after(frames);
    if (is_on_host_) {
        host_->advance(frames);
    } else {
        std::swap(buffers_[0], buffers_[1]);
    }
}

runtime::CompletionPtr History::append(runtime::Engine& engine, const call::View& input, std::size_t frames) {
    const std::size_t bytes = frame_bytes();
    runtime::CompletionPtr done;
    if (is_on_host_) {
        host_->make_room(frames);
        std::memcpy(host_->end_of(0), input.address(bytes), frames * bytes);
        host_->advance(frames);
    } else {
        done = engine.copy(*input.memory, input.offset * bytes, *present(), held_ * bytes, frames * bytes);
    }
    held_ += frames;
    return done;
}

runtime::CompletionPtr History::drop_oldest(runtime::Engine& engine, std::size_t frames) {
    const std::size_t bytes = frame_bytes();
    runtime::CompletionPtr done;
    if (!is_on_host_ && frames < held_) {
        done = engine.copy(*present(), frames * bytes, *next(), 0, (held_ - frames) * bytes);
        std::swap(buffers_[0], buffers_[1]);
    }
    held_ -= frames;
    return done;
}

}  // namespace clsignal::stream
