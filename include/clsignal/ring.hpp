// Feeding a stream without pause: a source fills one block while the device works on others.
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

struct RingOptions {
    std::size_t blocks = 4;
    std::size_t block_size = 0;  ///< Frames in a block. 0 means the stream's own, or 2^18 samples if it has none.
};

namespace detail {

/// Ring without its sample types.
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

/// One thread acquires, fills and commits blocks. The ring's own thread hands each block's output to the sink, in
/// order. If the device fails or the sink throws, that exception comes out of every later call.
///
/// The stream must outlive the ring, and must be interleaved. Between commits it may be retuned or given new taps.
/// Destroying the ring drops the output that the sink has not been given.
template <class In, class Out>
class Ring {
public:
    /// The sink's span is valid until it returns.
    Ring(detail::Stream<In, Out>& stream, std::type_identity_t<std::function<void(std::span<const Out>)>> sink,
         const RingOptions& options = {})
        : raw_(
              stream.any(),
              [typed = std::move(sink)](const void* samples, std::size_t count) {
                  typed({static_cast<const Out*>(samples), count});
              },
              options) {}

    /// The next block, page-aligned or pinned. It waits while all are in use.
    [[nodiscard]] std::span<In> acquire() { return as_span(raw_.acquire(true)); }
    /// The same, but empty in place of a wait.
    [[nodiscard]] std::span<In> try_acquire() { return as_span(raw_.acquire(false)); }
    /// Sends the acquired block's first `count` samples on their way. Does not block.
    void commit(std::size_t count) { raw_.commit(count); }

    /// Waits until the sink has had all the output so far.
    void drain() { raw_.drain(); }
    /// The same with the stream's tail, after which a new stream begins.
    void flush() { raw_.flush(); }

private:
    static std::span<In> as_span(std::pair<void*, std::size_t> block) {
        return {static_cast<In*>(block.first), block.second};
    }

    detail::RawRing raw_;
};

}  // namespace clsignal
