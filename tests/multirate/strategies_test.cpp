// Every multirate strategy against the definition.
#include <map>
#include <set>

#include "api/handles.hpp"
#include "multirate/operators.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

using multirate::Kind;

// The stream begins just before sample 2^32, unless it resamples.
void check_strategy(const Context& context, const multirate::Problem& problem, const dispatch::Constraints& forced,
                    std::size_t frames) {
    INFO(forced.strategy, " for ", problem.describe());
    const Signal taps = problem.tap_parts == 2 ? noise<cf64>(problem.taps, 1) : widen(noise<double>(problem.taps, 1));
    const bool bank = problem.kind == Kind::channelizer;
    std::vector<double> frequencies;
    for (std::size_t k = 0; k < problem.branches && problem.kind != Kind::resampler; ++k) {
        frequencies.push_back(bank ? static_cast<double>(k) / static_cast<double>(problem.branches)
                                   : 0.37 - 0.41 * static_cast<double>(k));
    }
    runtime::Engine& engine = *detail::Access::engine(context);
    const stream::Taps checked{{taps}, taps.size(), problem.tap_parts == 2};
    std::unique_ptr<multirate::Planned> op;
    if (bank) {
        op = std::make_unique<multirate::FilterBank>(engine, problem, checked, Detect::none, forced, 127.5);
    } else {
        op = std::make_unique<multirate::Polyphase>(engine, problem, checked, stream::phase_steps_for(frequencies),
                                                    forced, 127.5);
    }
    const std::size_t start =
        problem.kind == Kind::resampler ? 0 : ((std::size_t{1} << 32) - frames / 3) / problem.down * problem.down;
    AnyStream stream = api::as_stream(engine, std::move(op));
    stream.start_at(start);
    StreamRun run(context, stream, frames);
    const std::size_t advance = problem.remove_delay ? (problem.taps - 1) / 2 : 0;
    run.feed(0, frames, [&](std::size_t n) {
        const std::size_t end = n == 0 ? 0 : (n - 1) * problem.up + std::min(problem.taps, problem.up);
        return (end - std::min(end, advance) + problem.down - 1) / problem.down;
    });
    run.flush();
    for (std::size_t number = 0; number < run.outputs.size(); number += 1 + run.outputs.size() / 12) {
        const Signal& input = run.inputs[number / problem.branches].values;
        const Signal mixed = frequencies.empty() ? input
                                                 : mixed_down(input, frequencies[number % problem.branches],
                                                              bank ? start % problem.branches : start);
        CHECK(relative_error(run.outputs[number], upfirdn(mixed, taps, problem.up, problem.down, advance)) <=
              (format_of(problem.input).is_double() ? 1e-14 : 2e-6));
    }
}

// The native loops take every problem. A sample of the problems changes path at random.
// Each OpenCL strategy runs on a sample of the problems that it takes. Each of the `expected` ones must take a problem.
void check_strategies(const Context& context, const std::vector<multirate::Problem>& problems,
                      const std::set<std::string>& expected, std::size_t frames = 9000) {
    std::map<std::string, std::vector<multirate::Problem>> taken;
    for (multirate::Problem problem : problems) {
        problem.block_size = frames / 4;
        std::set<std::string> names;
        for (const KernelFamily family : families) {
            const runtime::DeviceFacts& facts = detail::Access::engine(context)->facts();
            for (const dispatch::Candidate& candidate :
                 candidates_for(multirate::strategies(), problem, facts, {.family = family})) {
                names.emplace(candidate.name);
            }
        }
        CHECK(names.size() >= 2);
        for_each_instruction_set([&](const Context& native) { check_strategy(native, problem, {}, frames); });
        for (const std::string& name : names) {
            taken[name].push_back(problem);
        }
    }
    for (const std::string& name : expected) {
        CHECK_MESSAGE(taken.contains(name), name, " takes none of the problems");
    }
    for_sample({.cases = problems.size(), .one_in = 4},
               [&](std::size_t i) { check_strategy(open_mixed(frames / 6), problems[i], {}, frames); });
    std::size_t row = 0;
    for (const auto& strategy : taken) {
        for_sample({strategy.second.size(), row++}, [&](std::size_t i) {
            check_strategy(context, strategy.second[i], {.strategy = strategy.first}, frames);
        });
    }
}

// The rows of taps end at every depth of a round of DotComb, and some rows take several rounds.
TEST_CASE("multirate: native dot products that share their loads" * tag::asan) {
    using enum SampleType;
    for_each_instruction_set([&](const Context& native) {
        std::size_t index = 0;
        for (const SampleType input : {cf32, f32, cf64}) {
            for (const auto& [up, down] : {std::pair{1U, 8U}, {1U, 5U}, {3U, 14U}, {2U, 7U}}) {
                const std::size_t taps = up * (9 + 29 * index++);
                check_strategy(native, {.input = input, .taps = taps, .up = up, .down = down}, {}, 2400);
            }
        }
    });
}

TEST_CASE("multirate: resamplers") {
    using enum SampleType;
    check_strategies(open_device(KernelFamily::automatic, as_small_gpu),
                     {{.input = cf32, .taps = 3201, .up = 160, .down = 147, .remove_delay = true},
                      {.input = i16, .taps = 41, .up = 4, .down = 6, .channels = 2},
                      {.input = f64, .taps = 3, .up = 7, .down = 2, .channels = 2, .layout = Layout::planar},
                      {.input = ci8, .taps = 5000, .up = 2, .down = 501},
                      {.input = f32, .taps = 50, .up = 3, .down = 2, .channels = 19, .tap_parts = 2},
                      {.input = ci16, .taps = 33, .up = 2, .down = 3, .tap_parts = 2}},
                     {"bands/lanes", "dots/lanes", "polyphase/group"});
}

TEST_CASE("multirate: long phases by FFT, with a first output in any phase") {
    using enum SampleType;
    const std::vector<multirate::Problem> problems{
        {.input = f32, .taps = 267, .up = 2, .remove_delay = true},
        {.input = i16, .taps = 437, .up = 7, .down = 4, .channels = 2, .remove_delay = true},
        {.input = cf64, .taps = 301, .up = 3, .down = 4, .channels = 2, .layout = Layout::planar},
        {.input = f32, .taps = 128, .up = 2, .channels = 19, .tap_parts = 2},
        {.input = cu8, .taps = 64, .down = 3, .channels = 17, .remove_delay = true}};
    const Context context = open_device(KernelFamily::lanes);
    for_sample({problems.size()},
               [&](std::size_t i) { check_strategy(context, problems[i], {.strategy = "polyphase-fft/lanes"}, 9000); });
}

TEST_CASE("multirate: many interleaved channels are decimated in transposed form") {
    using enum SampleType;
    constexpr Kind kind = Kind::down_converter;
    const std::vector<multirate::Problem> problems{
        {.kind = kind, .input = ci16, .taps = 128, .down = 16, .channels = 64},
        {.kind = kind, .input = f32, .taps = 100, .down = 7, .branches = 3, .channels = 19, .tap_parts = 2},
        {.kind = kind, .input = cf64, .taps = 9, .down = 30, .channels = 17},
        {.input = i16, .taps = 61, .down = 3, .channels = 21, .remove_delay = true},
        {.input = f32, .taps = 15, .channels = 16, .tap_parts = 2}};
    const Context context = open_device(KernelFamily::lanes);
    for_sample({problems.size()},
               [&](std::size_t i) { check_strategy(context, problems[i], {.strategy = "transposed/lanes"}, 3000); });
}

TEST_CASE("multirate: down-converters") {
    using enum SampleType;
    constexpr Kind kind = Kind::down_converter;
    check_strategies(open_device(KernelFamily::automatic, as_small_gpu),
                     {{.kind = kind, .input = ci16, .taps = 128, .down = 16},
                      {.kind = kind, .input = f32, .taps = 33, .down = 3, .branches = 3, .channels = 2, .tap_parts = 2},
                      {.kind = kind, .input = cu8, .taps = 6000, .down = 1000, .branches = 2, .layout = Layout::planar},
                      {.kind = kind, .input = cf64, .taps = 9, .down = 1}},
                     {"dots/lanes", "polyphase/group"});
}

TEST_CASE("multirate: channelizers") {
    using enum SampleType;
    constexpr Kind kind = Kind::channelizer;
    check_strategies(
        open_device(KernelFamily::automatic, as_small_gpu),
        {{.kind = kind, .input = cf32, .taps = 768, .down = 64, .branches = 64},
         {.kind = kind,
          .input = i16,
          .taps = 100,
          .down = 11,
          .branches = 19,
          .channels = 2,
          .layout = Layout::planar,
          .tap_parts = 2},
         {.kind = kind, .input = cf32, .taps = 90, .down = 10, .branches = 20, .channels = 3, .tap_parts = 2},
         {.kind = kind, .input = cf32, .taps = 48, .down = 8, .branches = 8, .channels = 19},
         {.kind = kind, .input = ci8, .taps = 40, .down = 5, .branches = 10, .channels = 9},
         {.kind = kind, .input = f32, .taps = 64, .down = 16, .branches = 16, .channels = 4},
         {.kind = kind, .input = cf64, .taps = 1801, .down = 1, .branches = 4}},
        {"bank/lanes", "bank/group", "bank-fused/group"});
}

// The cases have several strips, several columns for each work-item, a split exchange, and groups that are not full.
TEST_CASE("multirate: channelizers that are fused with their FFT" * tag::simulated) {
    using enum SampleType;
    constexpr Kind kind = Kind::channelizer;
    const std::vector<multirate::Problem> problems{
        {.kind = kind, .input = ci8, .taps = 37, .down = 4, .branches = 16},
        {.kind = kind, .input = f32, .taps = 500, .down = 300, .branches = 300, .tap_parts = 2},
        {.kind = kind, .input = cf64, .taps = 100, .down = 16, .branches = 32, .channels = 2, .layout = Layout::planar},
        {.kind = kind, .input = cf32, .taps = 4100, .down = 4096, .branches = 4096}};
    const Context context = open_device(KernelFamily::group, [](runtime::DeviceFacts& facts) {
        as_small_gpu(facts);
        facts.device.compute_units = 1;
    });
    for_sample({problems.size()}, [&](std::size_t i) {
        check_strategy(context, problems[i], {.strategy = "bank-fused/group"},
                       std::max<std::size_t>(2500, 4 * problems[i].down));
    });
}

TEST_CASE("multirate: vectors of 64 bytes") {
    const Context context =
        open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) { facts.vector_bytes = 64; });
    check_strategy(context, {.kind = Kind::down_converter, .input = SampleType::ci16, .taps = 128, .down = 16},
                   {.strategy = "dots/lanes"}, 9000);
    check_strategy(context, {.taps = 61, .up = 3, .down = 2}, {.strategy = "bands/lanes"}, 9000);
    check_strategy(context, {.kind = Kind::channelizer, .taps = 64, .down = 8, .branches = 16},
                   {.strategy = "bank/lanes"}, 3000);
}

TEST_CASE("multirate: the count of outputs, for every small length, tap count and ratio") {
    for (std::size_t code = 0; code < 625; ++code) {
        const auto [length, taps, up, down] =
            std::array{code % 5 + 1, code / 5 % 5 + 1, code / 25 % 5 + 1, code / 125 + 1};
        stream::Clock clock(up, down, taps);
        std::size_t made = 0;
        for (std::size_t n = 0; n < length; ++n) {
            made += clock.output_frames(1);
            clock.advance(1);
        }
        REQUIRE(made == ((length - 1) * up + std::min(taps, up) + down - 1) / down);
        REQUIRE(made + clock.tail_after(0) == ((length - 1) * up + taps + down - 1) / down);
    }
}

TEST_CASE("multirate: integer input, and designed taps") {
    const Context context = open_device();
    Resampler<std::int16_t> doubler(context, {0.5, 1, 0.5}, {.up = 2});
    const Signal expected = upfirdn({0, 1, 2, 3, 2, 1, 0}, {0.5 / 32768, 1.0 / 32768, 0.5 / 32768}, 2, 1);
    CHECK(run_whole(doubler, {0, 1, 2, 3, 2, 1, 0}) == expected);

    Resampler<float> designed(context, {.up = 6, .down = 4, .remove_delay = true});
    const std::vector<float> input = noise<float>(500, 1);
    CHECK(relative_error(run_whole(designed, input),
                         upfirdn(widen(input), widen(resampling_taps<double>(3, 2)), 3, 2, 30)) <= 2e-6);
}

TEST_CASE("multirate: without its delay, a resampler with short taps gives resample_poly's length") {
    const std::vector<float> input{1, 2, 3};
    for (const KernelFamily family : every_family) {
        Resampler<float> resampler(open_device(family), {0.5, 1, 0.25}, {.up = 7, .down = 2, .remove_delay = true});
        CHECK(run_whole(resampler, input) == Signal{1, 0, 0, 1, 0.5, 0, 0, 3, 0, 0, 0});
    }
}

// Checks the outputs that every tap contributes to.
void check_longest_sums(const Context& context, std::size_t decimation) {
    constexpr std::size_t length = 1 << 22;
    const std::vector<float> taps = noise<float>(length, 1);
    const std::vector<cf32> input = noise<cf32>(length + 11 * decimation + 1, 2);
    DownConverter<cf32> tuner(context, taps, {.decimation = decimation});
    INFO(tuner.describe());
    std::vector<cf32> output(tuner.output_size(input.size()));
    tuner.process(input, output);
    Signal expected;
    for (std::size_t newest = length; newest < input.size(); newest += decimation) {
        cf64 sum;
        for (std::size_t k = 0; k < length; ++k) {
            sum += static_cast<double>(taps[k]) * cf64(input[newest - k]);
        }
        expected.push_back(sum);
    }
    const double error = relative_error(widen(std::span(output).last(expected.size())), expected);
    CHECK(error <= 2e-6);
}

TEST_CASE("multirate: the most taps keep their accuracy at large decimations" * tag::wide) {
    for_each_instruction_set([](const Context& context) { check_longest_sums(context, 1 << 17); });
    for_sample({4}, [](std::size_t i) {
        check_longest_sums(i < 2 ? open_device(KernelFamily::lanes) : open_device(KernelFamily::group, as_small_gpu),
                           i % 2 == 0 ? 1 << 20 : 1 << 17);
    });
}

TEST_CASE("multirate: retuning keeps the phase and the history, and a reset starts from zero" * tag::asan) {
    const std::vector<cf32> input = noise<cf32>(3000, 2);
    const std::vector<float> taps = noise<float>(40, 3);
    Signal mixed = widen(input);
    double phase = 0;
    for (std::size_t n = 0; n < mixed.size(); phase += n < 1000 ? 0.1 : n < 1010 ? -0.31 : 0.25, ++n) {
        mixed[n] *= std::polar(1.0, -2 * std::numbers::pi * phase);
    }
    for (const KernelFamily family : every_family) {
        DownConverter<cf32> tuner(open_device(family), taps, {.frequency = 0.1, .decimation = 8});
        std::vector<cf32> output(3040 / 8);
        std::size_t made = tuner.process(std::span(input).first(1000), output);
        tuner.set_frequency(-0.31);
        made += tuner.process(std::span(input).subspan(1000, 10), std::span(output).subspan(made));
        tuner.set_frequency(0.25);
        check_refused({"frequency is 3"}, [&] { tuner.set_frequency(3); });
        made += tuner.process(std::span(input).subspan(1010), std::span(output).subspan(made));
        tuner.flush(std::span(output).subspan(made));
        CHECK(relative_error(widen(output), upfirdn(mixed, widen(taps), 1, 8)) <= 2e-6);
        const std::vector<float> others = noise<float>(40, 4);
        tuner.set_taps(others);
        CHECK(relative_error(run_whole(tuner, input), upfirdn(mixed_down(widen(input), 0.25), widen(others), 1, 8)) <=
              2e-6);
    }
}

TEST_CASE("multirate: real taps give way to complex taps in mid-stream, where the output is complex") {
    const std::vector<float> input = noise<float>(600, 1);
    const std::vector<float> real_taps = noise<float>(24, 2);
    const Signal complex_taps = noise<cf64>(24, 3);
    const auto check = [&](auto stream, std::size_t output_channel, const Signal& mixed, std::size_t up) {
        const std::size_t channels = stream.any().shape().output_channels;
        std::vector<cf32> output(stream.output_size(input.size()));
        const std::size_t made = stream.process(std::span(input).first(300), output);
        stream.set_taps(complex_taps);
        stream.process(std::span(input).subspan(300), std::span(output).subspan(made));
        Signal expected = upfirdn(mixed, complex_taps, up, 3);
        std::copy_n(upfirdn(mixed, widen(real_taps), up, 3).begin(), made / channels, expected.begin());
        expected.resize(output.size() / channels);
        Signal actual;
        for (std::size_t i = output_channel; i < output.size(); i += channels) {
            actual.emplace_back(output[i]);
        }
        CHECK(relative_error(actual, expected) <= 2e-6);
    };
    const Signal mixed = mixed_down(widen(input), 0.25);
    const auto check_all = [&](const Context& context) {
        check(Resampler<float, cf32>(context, real_taps, {.up = 2, .down = 3}), 0, widen(input), 2);
        check(DownConverter<float>(context, real_taps, {.frequency = 0.25, .decimation = 3}), 0, mixed, 1);
        check(Channelizer<float>(context, real_taps, {.channels = 4, .decimation = 3}), 1, mixed, 1);
    };
    check_all(open_device(KernelFamily::native));
    for_sample({2}, [&](std::size_t i) { check_all(open_device(families.at(i))); });
}

TEST_CASE("multirate: what is past a limit is refused before anything is built" * tag::asan) {
    const Context context = open_device();
    check_refused({"up is 65537"}, [&] { Resampler<float>(context, {.up = 65'537}); });
    check_refused({"down is 0"}, [&] { Resampler<float>(context, {1}, {.down = 0}); });
    check_refused({"taps is empty"}, [&] { Resampler<float>(context, std::vector<float>{}, {}); });
    check_refused({"taps has 4194305 values"},
                  [&] { DownConverter<cf32>(context, std::vector<float>((1 << 22) + 1), {}); });
    check_refused({"frequency is nan"}, [&] { DownConverter<cf32>(context, {1}, {.frequency = std::nan("")}); });
    check_refused({"both set"}, [&] { DownConverter<cf32>(context, {1}, {.frequency = 0.1, .frequencies = {0.2}}); });
    check_refused({"channels is 0"}, [&] { Channelizer<cf32>(context, {1}, {}); });
    check_refused({"channels is 1048577"}, [&] { Channelizer<cf32>(context, {1}, {.channels = (1 << 20) + 1}); });
    check_refused({"input_channels is 0"},
                  [&] { Channelizer<cf32>(context, {1}, {.channels = 2, .input_channels = 0}); });
    check_refused({"input_channels times channels is 17825792"},
                  [&] { Channelizer<cf32>(context, {1}, {.channels = 1 << 20, .input_channels = 17}); });
    const Signal complex_taps{{0, 1}};
    check_refused({"the output type, f32, is real"},
                  [&] { make_resampler(context, SampleType::f32, SampleType::f32, complex_taps, {}); });
    check_refused({"output is f64"},
                  [&] { make_resampler(context, SampleType::f32, SampleType::f64, complex_taps, {}); });
    CHECK(detail::Access::engine(context)->programs_built() == 0);
}

TEST_CASE("multirate: the phase after 2^32 real samples" * tag::exhaustive) {
    constexpr std::size_t block = 1 << 24;
    constexpr double frequency = 0.123456789;
    const std::vector<ci16> input = noise<ci16>(block, 1);
    const std::vector<float> taps = noise<float>(128, 2);
    DownConverter<ci16> tuner(open_device(), taps, {.frequency = frequency, .decimation = 16});
    std::vector<cf32> output(block / 16);
    for (std::size_t call = 0; call < 258; ++call) {
        tuner.process(input, output);
    }
    const Signal expected =
        upfirdn(mixed_down(widen(std::span(input).first(16'000)), frequency, 257 * block), widen(taps), 1, 16);
    CHECK(relative_error(widen(std::span(output).subspan(8, 900)), {&expected[8], &expected[908]}) <= 2e-6);
}

}  // namespace
}  // namespace clsignal::test
