// Where a stream's output lies in time: its rate, its delay, its history, and starting at any position.
#include "stream/clock.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

struct NamedStream {
    std::string name;
    std::function<AnyStream(const Context&)> make;
};

// Every kind of stream, on cf32, with low-pass taps.
std::vector<NamedStream> varied_streams() {
    constexpr SampleType type = SampleType::cf32;
    const std::vector<float> taps = make_window(WindowKind::hann, 41, {.symmetric = true});
    const std::vector<float> even_taps = make_window(WindowKind::hamming, 24, {.symmetric = true});
    return {
        {"fir",
         [=](const Context& context) {
             return make_fir(context, type, type, even_taps, {.decimation = 3, .block_size = 2000});
         }},
        {"resampler",
         [=](const Context& context) {
             return make_resampler(context, type, taps, {.up = 3, .down = 7, .block_size = 2000});
         }},
        {"aligned resampler",
         [=](const Context& context) {
             return make_resampler(context, type, even_taps, {.up = 5, .down = 3, .remove_delay = true});
         }},
        {"channelizer",
         [=](const Context& context) {
             return make_channelizer(context, type, taps, {.channels = 6, .decimation = 4, .block_size = 2000});
         }},
        {"stft",
         [=](const Context& context) {
             return make_stft(context, type, type,
                              {.size = 33, .hop = 5, .window = make_window(WindowKind::hann, 33, {.symmetric = true})});
         }},
        {"partitioned",
         [=](const Context& context) {
             return make_fir(context, type, type, make_window(WindowKind::hann, 201, {.symmetric = true}),
                             {.method = FirMethod::partitioned, .block_size = 64});
         }},
        {"welch",
         [=](const Context& context) {
             return make_welch(context, type,
                               {.size = 16, .hop = 3, .window = make_window(WindowKind::boxcar, 16), .averages = 4});
         }},
        {"chain",
         [=](const Context& context) {
             return AnyChain(context, type)
                 .shift(0.001)
                 .filter(taps, {.decimation = 2})
                 .resample(even_taps, {.up = 3, .down = 4})
                 .build({500});
         }},
    };
}

void for_varied_streams(const std::function<void(AnyStream&)>& check) {
    const Context context = open_device();
    for (const NamedStream& named : varied_streams()) {
        INFO(named.name);
        AnyStream stream = named.make(context);
        check(stream);
    }
}

TEST_CASE("stream: a slow pulse comes out at the time that the rate and the delay predict" * tag::wide * tag::asan) {
    constexpr double centre = 1000.25;
    std::vector<cf32> pulse(2000);
    for (std::size_t n = 0; n < pulse.size(); ++n) {
        pulse[n] = static_cast<float>(std::exp(-std::pow((static_cast<double>(n) - centre) / 100, 2)));
    }
    for_varied_streams([&](AnyStream& stream) {
        const Signal output = process_stored(stream, std::as_bytes(std::span(pulse)));
        const std::size_t frame_size = stream.shape().output_frame_size();
        double moment = 0;
        double total = 0;
        for (std::size_t frame = 0; frame < output.size() / frame_size; ++frame) {
            moment += static_cast<double>(frame) * std::abs(output[frame * frame_size]);
            total += std::abs(output[frame * frame_size]);
        }
        CHECK(std::abs(moment / total / stream.rate_ratio() - stream.delay() - centre) < 0.01);
    });
}

TEST_CASE("stream: the delay follows the taps") {
    Fir<float> fir(open_device(), {1, 2, 3, 2, 1});
    CHECK(fir.delay() == 2);
    fir.set_taps({0.1, 0.7, 0.1, 0, 0});
    CHECK(fir.delay() == doctest::Approx(1));
    fir.set_taps({0, 0, 0, 0, -3});
    CHECK(fir.delay() == 4);
    CHECK(Resampler<float>(open_device(), {.up = 3, .down = 2, .remove_delay = true}).delay() == 0);
}

TEST_CASE("stream: pieces of a recording, processed apart, join into the whole output" * tag::wide * tag::asan) {
    const std::vector<cf32> recording = noise<cf32>(2000, 1);
    const auto frames = [&](std::size_t from, std::size_t to) {
        return std::as_bytes(std::span(recording).subspan(from, to - from));
    };
    for_varied_streams([&](AnyStream& stream) {
        const Signal whole = process_stored(stream, frames(0, 2000));
        Signal joined;
        const std::array<std::size_t, 6> boundaries{0, 1, 317, 1000, 1001, 2000};
        for (std::size_t piece = 0; piece + 1 < boundaries.size(); ++piece) {
            const std::size_t start = boundaries[piece];
            const std::size_t lead_in = start - std::min(start, stream.history());
            stream.start_at(lead_in);
            process_stored(stream, frames(lead_in, start));
            REQUIRE(stream.output_position() * stream.shape().output_frame_size() == joined.size());
            std::ranges::copy(process_stored(stream, frames(start, boundaries[piece + 1])), std::back_inserter(joined));
        }
        CHECK(relative_error(joined, whole) <= 2e-6);
    });
}

TEST_CASE("stream: far into a recording, the output repeats that of an earlier period" * tag::asan) {
    // A multiple of every operator's period, but for the oscillator's.
    constexpr std::uint64_t period = 3 * 5 * 7 * 64;
    constexpr std::uint64_t periods = (std::uint64_t{1} << 62) / period;
    const std::vector<cf32> input = noise<cf32>(600, 1);
    for_varied_streams([&](AnyStream& stream) {
        const auto magnitudes_from = [&](std::uint64_t position) {
            stream.start_at(position);
            Signal output = process_stored(stream, std::as_bytes(std::span(input)));
            std::ranges::transform(output, output.begin(), [](cf64 value) { return std::abs(value); });
            return output;
        };
        const Signal near = magnitudes_from(1001);
        const std::uint64_t near_end = stream.output_position();
        CHECK(relative_error(magnitudes_from(1001 + periods * period), near) <= 2e-6);
        const auto outputs_per_period = static_cast<std::uint64_t>(std::llround(stream.rate_ratio() * period));
        CHECK(stream.output_position() == near_end + periods * outputs_per_period);

        check_refused({"position"}, [&] { stream.start_at(std::uint64_t{1} << 63); });
        CHECK(stream.output_position() == near_end + periods * outputs_per_period);
    });
    AnyStream doubler = make_resampler(open_device(), SampleType::cf32, std::array{1.0F}, {.up = 2});
    check_refused({"output's position"}, [&] { doubler.start_at(std::uint64_t{3} << 61); });
}

TEST_CASE("stream: input_size_for gives the least input that suffices" * tag::asan) {
    const std::vector<cf32> input = noise<cf32>(11, 1);
    for_varied_streams([&](AnyStream& stream) {
        process_stored(stream, std::as_bytes(std::span(input)));
        CHECK(stream.input_size_for(0) == 0);
        for (const std::size_t wanted : {1U, 2U, 100U, 1'000'001U}) {
            const std::size_t size = stream.input_size_for(wanted);
            CHECK(stream.output_size(size) >= wanted);
            CHECK(stream.output_size(size - 1) < wanted);
        }
    });
    const AnyStream one_mean = make_welch(open_device(), SampleType::cf32, {.size = 16});
    CHECK(one_mean.max_output_size(1000) == 0);
    CHECK(one_mean.max_tail_size() == 16);
    check_refused({"no call"}, [&] { static_cast<void>(one_mean.input_size_for(1)); });
}

TEST_CASE("stream: a clock that starts at a position equals one that has run there, and its bounds hold") {
    for (std::size_t code = 0; code < 2 * 15 * 6 * 6; ++code) {
        const auto [taps, up, down] = std::array{code / 2 % 15 + 1, code / 30 % 6 + 1, code / 180 + 1};
        const bool remove_delay = code % 2 == 1;
        stream::Clock running(up, down, taps, remove_delay);
        for (std::size_t position = 0; position < 40; ++position) {
            stream::Clock started(up, down, taps, remove_delay);
            started.start_at(position);
            REQUIRE(started.output_position() == running.output_position());
            REQUIRE(started.next() == running.next());
            REQUIRE(running.output_frames(3) <= running.most_outputs(3));
            REQUIRE(running.tail_after(0) <= running.timing(0).longest_tail);
            if (remove_delay) {
                REQUIRE(running.output_position() + running.tail_after(0) >= (position * up + down - 1) / down);
            }
            running.advance(1);
        }
    }
}

}  // namespace
}  // namespace clsignal::test
