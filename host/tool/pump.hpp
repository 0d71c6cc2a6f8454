// Reads a recording block by block, with a progress bar.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <span>

#include "clsignal/aligned.hpp"
#include "tool/progress.hpp"
#include "tool/recordings/reader.hpp"

namespace tool {

/// Returns a block size, in frames, that stays in the cache.
inline std::size_t block_for(const Reader& reader) {
    return std::max<std::size_t>(1, (std::size_t{1} << 18U) / reader.description().channels);
}

/// Reads the whole recording. `next_block` provides each buffer, and `take` receives the part that was filled.
inline void read_all(Reader& reader, const std::function<std::span<std::byte>()>& next_block,
                     const std::function<void(std::span<const std::byte>)>& take) {
    ProgressBar bar;
    for (;;) {
        const std::span<std::byte> block = next_block();
        const std::size_t bytes = reader.read(block);
        if (bytes == 0) {
            return;
        }
        take(block.first(bytes));
        const auto done = static_cast<double>(reader.frames_read());
        const std::optional<std::uint64_t> all = reader.description().likely_frames();
        bar.show(all ? std::optional(std::min(1.0, done / static_cast<double>(*all))) : std::nullopt,
                 fmt::format("{:.1f} MS at {:.1f} MS/s", done / 1e6, done / 1e6 / bar.seconds()));
    }
}

/// Reads the whole recording through one internal buffer of `frames` frames.
inline void read_all(Reader& reader, std::size_t frames, const std::function<void(std::span<const std::byte>)>& take) {
    clsignal::AlignedVector<std::byte> block(frames * reader.description().frame_bytes());
    read_all(
        reader, [&] { return std::span(block); }, take);
}

}  // namespace tool
