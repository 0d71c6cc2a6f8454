#include "support/streams.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clsignal::test {

StreamRun::StreamRun(const Context& context, AnyStream& stream, std::size_t frames)
    : context_(context), stream_(stream), shape_(stream.shape()), random_(seeded(frames)) {
    while (inputs.size() < shape_.input_channels) {
        inputs.push_back(white_noise(shape_.input_type, frames * shape_.input_bins, random_));
    }
    outputs.resize(shape_.output_frame_size());
    check_no_fallback(stream.choices());
}

void StreamRun::feed(std::size_t start, std::size_t frames, const std::function<std::size_t(std::size_t)>& due) {
    std::vector<std::size_t> chunks{0, 1, frames / 2};
    for (std::size_t left = frames - 1 - frames / 2; left > 0; left -= chunks.back()) {
        chunks.push_back(std::min(left, between(random_, 0, between(random_, 0, 1) == 0 ? 9 : frames / 4)));
    }
    std::ranges::shuffle(chunks, random_);
    for (const std::size_t chunk : chunks) {
        feed_chunk(start, chunk);
        start += chunk;
        REQUIRE(outputs[0].size() == due(start));
    }
}

void StreamRun::flush() {
    CHECK(stream_.tail_size() <= stream_.max_tail_size());
    collect(stream_.tail_size(), [&](Guarded& output, bool on_device) {
        return on_device ? stream_.enqueue_flush(output.to_device(context_)).count : stream_.flush(output.span());
    });
}

// `stream` counts the bins of one channel after another.
std::size_t StreamRun::index_of(std::size_t stream, std::size_t frame, std::size_t channels, std::size_t bins,
                                std::size_t size) const {
    return shape_.layout == Layout::planar ? stream / bins * (size / channels) + frame * bins + stream % bins
                                           : frame * channels * bins + stream;
}

void StreamRun::feed_chunk(std::size_t start, std::size_t frames) {
    const std::size_t bytes = format_of(shape_.input_type).bytes();
    const std::size_t bins = shape_.input_bins;
    const std::size_t size = frames * shape_.input_frame_size();
    Guarded input(size, shape_.input_type, random_);
    for (std::size_t stream = 0; stream < shape_.input_frame_size(); ++stream) {
        for (std::size_t frame = 0; frame < frames; ++frame) {
            std::copy_n(&inputs[stream / bins].stored[((start + frame) * bins + stream % bins) * bytes], bytes,
                        input.sample(index_of(stream, frame, inputs.size(), bins, size)).begin());
        }
    }
    CHECK(stream_.output_size(size) <= stream_.max_output_size(size));
    collect(stream_.output_size(size), [&](Guarded& output, bool on_device) {
        return on_device ? stream_.enqueue(input.to_device(context_), output.to_device(context_)).count
                         : stream_.process(input.span(), output.span());
    });
}

void StreamRun::collect(std::size_t count, const std::function<std::size_t(Guarded&, bool)>& call) {
    const std::size_t streams = outputs.size();
    const std::size_t room = count + between(random_, 0, 2 * streams);
    Guarded output(room, shape_.output_type, random_);
    const bool on_device = between(random_, 0, 1) == 0 && !is_native(context_);
    REQUIRE(call(output, on_device) == count);
    if (on_device) {
        output.from_device();
    }
    for (std::size_t stream = 0; stream < streams; ++stream) {
        for (std::size_t frame = 0; frame < count / streams; ++frame) {
            outputs[stream].push_back(output.take(index_of(stream, frame, shape_.output_channels, shape_.bins, room)));
        }
    }
    REQUIRE(output.only_canaries());
}

Signal process_stored(AnyStream& stream, std::span<const std::byte> stored) {
    const StreamShape shape = stream.shape();
    const AnyConstSpan input(shape.input_type, stored.data(), stored.size() / sample_bytes(shape.input_type));
    const std::size_t count = stream.output_size(input.size);
    Bytes output(count * sample_bytes(shape.output_type));
    REQUIRE(stream.process(input, {shape.output_type, output.data(), count}) == count);
    return decode(shape.output_type, output);
}

Signal tail_of(AnyStream& stream) {
    const SampleType type = stream.shape().output_type;
    const std::size_t count = stream.tail_size();
    Bytes output(count * sample_bytes(type));
    REQUIRE(stream.flush({type, output.data(), count}) == count);
    return decode(type, output);
}

Signal upfirdn(const Signal& input, const Signal& taps, std::size_t up, std::size_t down, std::size_t advance) {
    Signal output;
    for (std::size_t place = advance; place < (input.size() - 1) * up + taps.size(); place += down) {
        long double re = 0;
        long double im = 0;
        for (std::size_t n = place < taps.size() ? 0 : (place - taps.size()) / up + 1;
             n < input.size() && n * up <= place; ++n) {
            const std::complex<long double> x = input[n];
            const cf64 tap = taps[place - n * up];
            re += tap.real() * x.real() - tap.imag() * x.imag();
            im += tap.real() * x.imag() + tap.imag() * x.real();
        }
        output.emplace_back(re, im);
    }
    return output;
}

Signal mixed_down(Signal signal, double frequency, std::size_t start) {
    for (cf64& sample : signal) {
        const auto n = static_cast<double>(start++);
        const double rounded = frequency * n;
        sample *=
            std::polar(1.0, -2 * std::numbers::pi * (std::remainder(rounded, 1) + std::fma(frequency, n, -rounded)));
    }
    return signal;
}

}  // namespace clsignal::test
