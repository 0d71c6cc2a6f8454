// Feeds a recording through a stream, block by block.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <span>

#include "clsignal/aligned.hpp"
#include "clsignal/ring.hpp"
#include "tool/progress.hpp"
#include "tool/recordings/recording.hpp"

namespace tool {

/// Returns a block size, in frames, that stays in the cache. Each input frame gives `growth` outputs.
inline std::size_t block_for(const Reader& reader, double growth = 1) {
    const double samples = (1 << 18) / std::max(1.0, growth / 4);
    return std::max<std::size_t>(1, static_cast<std::size_t>(samples) / reader.description().channels);
}

/// Describes the output of type Out that `mapping` makes from the recording `input`.
template <class Out>
Description mapped(Description input, const Mapping& mapping, std::size_t more_frames) {
    input.encoding = Encoding::of(std::type_identity<Out>{});
    const double ratio = static_cast<double>(mapping.up) / static_cast<double>(mapping.down);
    input.rate_hz =
        input.rate_hz
            ? std::optional(*input.rate_hz * static_cast<double>(mapping.up) / static_cast<double>(mapping.down))
            : std::nullopt;
    input.centre_hz = input.centre_hz ? std::optional(*input.centre_hz + mapping.shift_hz) : std::nullopt;
    input.frames =
        input.frames
            ? std::optional(static_cast<std::uint64_t>(std::min(1e18, static_cast<double>(*input.frames) * ratio)) +
                            more_frames)
            : std::nullopt;
    return input;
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
        const std::optional<std::uint64_t> all = reader.description().frames;
        bar.show(all ? std::optional(done / static_cast<double>(*all)) : std::nullopt,
                 fmt::format("{:.1f} MS at {:.1f} MS/s", done / 1e6, done / 1e6 / bar.seconds()));
    }
}

/// Reads the whole recording through one internal buffer of `frames` frames.
inline void read_all(Reader& reader, std::size_t frames, const std::function<void(std::span<const std::byte>)>& take) {
    clsignal::AlignedVector<std::byte> block(frames * reader.description().frame_bytes());
    read_all(
        reader, [&] { return std::span(block); }, take);
}

/// Reads directly into the ring's blocks. `watch` sees each block before the block is committed.
template <class In, class Out>
void pump(Reader& reader, clsignal::Ring<In, Out>& ring,
          const std::function<void(std::span<const std::byte>)>& watch = {}) {
    read_all(
        reader, [&] { return std::as_writable_bytes(ring.acquire()); },
        [&](std::span<const std::byte> block) {
            if (watch) {
                watch(block);
            }
            ring.commit(block.size() / sizeof(In));
        });
    ring.drain();
}

}  // namespace tool
