// Feeds any stream in random chunks, through host and device calls at odd offsets between canaries.
#pragma once

#include <functional>
#include <vector>

#include "support/guarded.hpp"

namespace clsignal::test {

class StreamRun {
public:
    StreamRun(const Context& context, AnyStream& stream, std::size_t frames);

    /// One chunk is long enough for whole segments and tiles; the others are empty, tiny or anything. After each,
    /// every stream must hold `due(frames so far)` outputs.
    void feed(std::size_t start, std::size_t frames, const std::function<std::size_t(std::size_t)>& due);
    void flush();

    /// White noise for each input channel, and what has come out in each bin of each output channel.
    std::vector<Samples> inputs;
    std::vector<Signal> outputs;

private:
    void feed_chunk(std::size_t start, std::size_t frames);
    [[nodiscard]] std::size_t index_of(std::size_t stream, std::size_t frame, std::size_t channels, std::size_t bins,
                                       std::size_t size) const;
    void collect(std::size_t count, const std::function<std::size_t(Guarded&, bool)>& call);

    Context context_;
    AnyStream& stream_;
    StreamShape shape_;
    Random random_;
};

/// Gives a stream the stored samples in one call, and returns the output.
Signal process_stored(AnyStream& stream, std::span<const std::byte> stored);
/// Returns a stream's tail.
Signal tail_of(AnyStream& stream);

/// All of `input` in one call, and the tail.
template <class In, class Out>
Signal run_whole(detail::Stream<In, Out>& stream, const std::vector<In>& input) {
    std::vector<Out> output(stream.output_size(input.size()));
    REQUIRE(stream.process(input, output) == output.size());
    std::vector<Out> tail(stream.tail_size());
    REQUIRE(stream.flush(tail) == tail.size());
    output.insert(output.end(), tail.begin(), tail.end());
    return widen(output);
}

/// scipy.signal.upfirdn by its definition, from `advance` on.
Signal upfirdn(const Signal& input, const Signal& taps, std::size_t up, std::size_t down, std::size_t advance = 0);

/// Sample n times exp(-2 pi i frequency (start + n)).
Signal mixed_down(Signal signal, double frequency, std::size_t start = 0);

}  // namespace clsignal::test
