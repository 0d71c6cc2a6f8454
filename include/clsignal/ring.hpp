// Feeding a stream from a live source: the source fills one block while the device processes other blocks.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include "clsignal/stream.hpp"

namespace clsignal {

namespace pipeline {
class RingState;
}

/// The number and the size of a Ring's input blocks.
struct RingOptions {
    /// The number of blocks, from 1 to 1024. More blocks absorb longer stalls of the device or the sink.
    std::size_t blocks = 4;
    /// The input frames in each block, up to 2^30.
    /// 0 means the stream's own block_size, or 2^18 samples over all channels if the stream has none.
    std::size_t block_size = 0;
};

namespace detail {

/// The implementation of Ring, without sample types.
class CLSIGNAL_API RawRing {
public:
    using Sink = std::function<void(const void* samples, std::size_t count)>;

    RawRing(AnyStream& stream, Sink sink, const RingOptions& options);

    std::pair<void*, std::size_t> acquire(bool wait);
    void commit(std::size_t count);
    void drain();
    void flush();

private:
    Owned<pipeline::RingState> state_;
};

}  // namespace detail

/// A ring of input blocks that feeds a stream from a live source, so that transfers and kernels overlap.
///
/// One thread acquires a block, fills the block with samples and commits it.
/// The ring's own thread passes each block's output to the sink, in order.
/// If the device fails or the sink throws, every later call rethrows that exception.
/// The stream must be interleaved, and must outlive the ring.
/// Between commits, the stream may be retuned or given new taps.
/// Destroying the ring drops any output that the sink has not yet received.
template <class In, class Out>
class Ring {
public:
    /// Allocates the blocks and starts the ring's thread.
    /// The sink's span is valid only until the sink returns. The sink must not call the ring.
    Ring(detail::Stream<In, Out>& stream, std::type_identity_t<std::function<void(std::span<const Out>)>> sink,
         const RingOptions& options = {})
        : raw_(
              stream.any(),
              [typed = std::move(sink)](const void* samples, std::size_t count) {
                  typed({static_cast<const Out*>(samples), count});
              },
              options) {}

    /// Returns the next free block, and waits if all blocks are in use. The memory is page-aligned or pinned.
    [[nodiscard]] std::span<In> acquire() { return as_span(raw_.acquire(true)); }
    /// Returns the next free block, or an empty span if all blocks are in use. Does not block.
    [[nodiscard]] std::span<In> try_acquire() { return as_span(raw_.acquire(false)); }
    /// Queues the first `count` samples of the acquired block for processing. Does not wait for the device.
    /// If the ring's blocks are short enough to run natively, this call computes the block's output itself.
    /// `count` must be a whole number of frames.
    void commit(std::size_t count) { raw_.commit(count); }

    /// Blocks until the sink has received the output of every committed block.
    void drain() { raw_.drain(); }
    /// Blocks until the sink has received the output of every committed block, and then the stream's tail.
    /// Resets the stream.
    void flush() { raw_.flush(); }

private:
    static std::span<In> as_span(std::pair<void*, std::size_t> block) {
        return {static_cast<In*>(block.first), block.second};
    }

    detail::RawRing raw_;
};

}  // namespace clsignal
