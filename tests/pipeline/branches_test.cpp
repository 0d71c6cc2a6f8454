// Branches that rejoin.
#include <numeric>

#include "fft/harness.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

std::vector<float> symmetric_taps(std::size_t count) {
    std::vector<float> taps = noise<float>(count, count);
    std::copy_n(taps.begin(), count / 2, taps.rbegin());
    return taps;
}

// The signal after `delay` zeros, with zeros up to `length`.
Signal delayed_to_length(Signal signal, std::size_t delay, std::size_t length) {
    signal.insert(signal.begin(), delay, 0);
    signal.resize(length);
    return signal;
}

TEST_CASE("branches: merged branches are aligned, under random chunking and with every tail" * tag::asan) {
    const std::vector<float> long_taps = symmetric_taps(41);
    const std::vector<float> short_taps = symmetric_taps(11);
    for (const Context& context : {Context("native"), open_mixed(60), open_device(KernelFamily::group)}) {
        for (const bool align : {true, false}) {
            const auto trunk = chain<std::int16_t>(context, {.channels = 5}).gain(1);
            auto pipeline =
                join(trunk, trunk.filter(long_taps), trunk.shift(0.25).filter(short_taps)).merge({align}).build({100});
            CHECK(pipeline.delay() == doctest::Approx(align ? 20 : 0));
            CHECK(pipeline.tail_size() == 0);
            StreamRun run(context, pipeline.any(), 700);
            run.feed(0, 700, [](std::size_t n) { return n; });
            run.flush();
            REQUIRE(run.outputs.size() == 15);
            for (std::size_t channel = 0; channel < 5; ++channel) {
                const Signal& input = run.inputs[channel].values;
                const Signal shifted = upfirdn(mixed_down(input, 0.25), widen(short_taps), 1, 1);
                CHECK(run.outputs[channel] == delayed_to_length(input, align ? 20 : 0, 740));
                CHECK(relative_error(run.outputs[5 + channel], upfirdn(input, widen(long_taps), 1, 1)) <= 2e-6);
                CHECK(relative_error(run.outputs[10 + channel], delayed_to_length(shifted, align ? 15 : 0, 740)) <=
                      2e-6);
            }
        }
    }
}

TEST_CASE("branches: a branch waits for one whose output comes in bursts" * tag::asan) {
    const Context context("native");
    const auto start = chain<double>(context);
    auto pipeline =
        join(start, start.integrate(50).resample(std::vector<double>(50, 1), {.up = 50})).merge().build({64});
    StreamRun run(context, pipeline.any(), 1000);
    run.feed(0, 1000, [](std::size_t n) { return n / 50 * 50; });
    const Signal& input = run.inputs[0].values;
    Signal held_means;
    for (auto block = input.begin(); block != input.end(); block += 50) {
        held_means.insert(held_means.end(), 50, std::accumulate(block, block + 50, cf64()) / 50.0);
    }
    CHECK(run.outputs[0] == input);
    CHECK(relative_error(run.outputs[1], held_means) <= 1e-14);
}

TEST_CASE("branches: nested branches at a lower rate can be processed in pieces" * tag::asan) {
    const auto start = chain<float>(Context("native"));
    const auto inner = join(start, start.filter(symmetric_taps(7))).merge().filter({1}, {.decimation = 3});
    auto pipeline = join(inner, start.filter(symmetric_taps(43), {.decimation = 3})).merge().build({50});
    CHECK(pipeline.delay() == doctest::Approx(21));
    const std::vector<float> input = noise<float>(900, 1);
    const Signal whole = run_whole(pipeline, input);

    const std::size_t position = 401;
    pipeline.any().start_at(position);
    const std::size_t history = pipeline.any().history();
    process_stored(pipeline.any(), std::as_bytes(std::span(input).subspan(position, history)));
    const auto first = static_cast<std::ptrdiff_t>(3 * pipeline.any().output_position());
    const Signal piece =
        run_whole(pipeline, {input.begin() + static_cast<std::ptrdiff_t>(position + history), input.end()});
    CHECK(relative_error(piece, Signal(whole.begin() + first, whole.end())) <= 1e-6);
}

TEST_CASE("branches: a map sees every branch, and a single channel serves all channels" * tag::simulated) {
    const std::string source = R"(
        float2 map(const float2* values, const float2* previous, ulong frame, uint channel, global const float* data) {
            return (float2)(values[0].x + (channel == 0 ? values[1].x : -previous[1].x) + data[0] * frame, 7);
        })";
    for_each_family([&](const Context& context) {
        const auto start = chain<float>(context);
        auto pipeline = join(start, start.gain(10))
                            .map(source, {.channels = 2, .data = context.upload(std::vector<float>{1000})})
                            .build({2});
        CHECK(pipeline.any().shape().output_channels == 2);
        CHECK(run_whole(pipeline, {1, 2, 3}) == Signal{11, 1, 1022, 992, 2033, 1983});
    });
}

TEST_CASE("branches: the shared steps run once, and a branch's steps can be changed" * tag::asan) {
    const auto trunk = chain<cf32>(Context("native")).gain(2).named("volume");
    auto pipeline = join(trunk.real(), trunk.shift(0.1).named("tuner")).merge().build();
    CHECK(pipeline.choices().size() == 5);
    pipeline.step("volume").set_gain(3);
    pipeline.set_frequency(0.25);
    CHECK(relative_error(run_whole(pipeline, {1, 1}), {3, 3, 3, {0, -3}}) < 1e-6);
    check_refused({"within a branch"}, [&] { pipeline.step("tuner").set_ratio(1); });
}

TEST_CASE("branches: a change that would set the branches apart is refused" * tag::asan) {
    const auto start = chain<cf32>(Context("native"));
    const auto shifted = start.shift(0.1);
    auto two_copies = join(shifted, shifted.gain(2), start).merge().build();
    check_refused({"several branches"}, [&] { two_copies.set_frequency(0.2); });
    auto one_copy = join(join(shifted, shifted.gain(2)).merge(), start).merge().build();
    one_copy.set_frequency(0.25);
    CHECK(relative_error(run_whole(one_copy, {1, 1}), {1, 2, 1, {0, -1}, {0, -2}, 1}) < 1e-6);

    auto inner = start.resample({.ratio = 1.5}).named("clock").build();
    PipelineStep clock = inner.step("clock");
    const auto outer = join(start.then(std::move(inner)), start.resample({.ratio = 1.5})).merge().build();
    check_refused({"within a branch"}, [&] { clock.set_ratio(1.501); });
}

TEST_CASE("branches: branches that cannot join are refused" * tag::asan) {
    const Context context("native");
    const auto start = chain<float>(context);
    const auto refused = [](const std::vector<std::string>& parts, const auto& branches) {
        check_refused(parts, [&] { static_cast<void>(branches().merge().build()); });
    };
    refused({"one rate", "0.5"}, [&] { return join(start, start.integrate(2)); });
    refused({"equally many bins"}, [&] { return join(start.fft(8), start.integrate(8)); });
    refused({"share their input"}, [&] { return join(start, chain<float>(context, {.channels = 2})); });
    refused({"share their input"}, [&] { return join(start, chain<float>(Context("native"))); });
    refused({"branches is 1"}, [&] { return join(start); });
    const auto named = start.gain(2).named("a");
    refused({"lies in two branches"}, [&] { return join(start, named, named); });
    const auto stream = start.then(Fir<float>(context, {1, 1}));
    refused({"lies in two branches"}, [&] { return join(start, stream, stream); });
    const auto wide = chain<float>(context, {.channels = 65536});
    refused({"limit is 67108864 samples"},
            [&] { return join(wide, wide.integrate(1024).resample({1}, {.up = 1024})); });

    const auto stereo = join(start, start).merge();
    const auto three = join(stereo, start).merge();
    check_refused({"branch 1 has 2 channels", "3 channels"}, [&] { join(stereo, three).map("map").build(); });
}

}  // namespace
}  // namespace clsignal::test
