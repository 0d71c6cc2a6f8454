// The pipeline's own steps, against their definitions.
#include <numbers>
#include <numeric>

#include "fft/harness.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

struct StepCase {
    SampleType input;
    std::size_t channels;
};

// Every case natively, and a sample of the cases in each kernel family and on a stream that changes path.
void for_step_cases(const std::vector<StepCase>& cases,
                    const std::function<void(const Context&, const AnyChain&)>& check) {
    const auto check_case = [&](const Context& context, const StepCase& one) {
        INFO(format_of(one.input).name, ", ", one.channels, " channels");
        check(context, AnyChain(context, one.input, {.channels = one.channels}));
    };
    for_each_instruction_set([&](const Context& context) {
        for (const StepCase& one : cases) {
            check_case(context, one);
        }
    });
    std::size_t row = 0;
    for (const Context& context : {open_device(KernelFamily::group), open_mixed(40)}) {
        for_sample({cases.size(), row++, cases.size()}, [&](std::size_t index) { check_case(context, cases[index]); });
    }
}

// Feeds noise in random chunks, twice, and compares each channel with `definition` of its input.
void check_step(const Context& context, const AnyChain& steps, std::size_t frames_per_output,
                const std::function<Signal(const Signal&)>& definition, double tolerance = 1) {
    AnyStream stream = steps.build({500});
    const double rounding = format_of(stream.shape().input_type).is_double() ? 4e-15 : 1e-6;
    for (const std::size_t frames : {1503U, 90U}) {
        StreamRun run(context, stream, frames);
        run.feed(0, frames, [&](std::size_t n) { return n / frames_per_output; });
        run.flush();
        for (std::size_t channel = 0; channel < run.inputs.size(); ++channel) {
            CHECK(relative_error(run.outputs.at(channel), definition(run.inputs[channel].values)) <=
                  tolerance * rounding);
        }
    }
}

TEST_CASE("pipeline: fm_demodulate gives the phase advance over the deviation" * tag::asan) {
    using enum SampleType;
    const auto definition = [](const Signal& input) {
        Signal output(input.size());
        for (std::size_t n = 1; n < input.size(); ++n) {
            output[n] = std::arg(input[n] * std::conj(input[n - 1])) / (2 * std::numbers::pi * 0.3);
        }
        return output;
    };
    for_step_cases({{cf32, 1}, {cf64, 1}, {cf32, 3}, {ci16, 20}}, [&](const Context& context, const AnyChain& start) {
        check_step(context, start.fm_demodulate(0.3), 1, definition);
    });
}

TEST_CASE("pipeline: fm_demodulate on the axes, in silence and after a NaN") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    for (const Context& context : {Context("native"), open_device()}) {
        auto fm = chain<cf32>(context).fm_demodulate(0.25).build({500});
        const Signal output = run_whole(fm, {1, {0, 2}, -3, {0, 1}, {0, 1}, 0, 0, 1, nan, 1, {1, 1}});
        CHECK(relative_error(Signal(output.begin(), output.begin() + 8), {0, 1, 1, -1, 0, 0, 0, 0}) < 2e-7);
        CHECK(std::isnan(output[8].real()));
        CHECK(std::isnan(output[9].real()));
        CHECK(output[10].real() == doctest::Approx(0.5));
    }
}

TEST_CASE("pipeline: a window, the real part and a gain, on many channels" * tag::asan) {
    using enum SampleType;
    const std::vector<double> weights{1, -2, 0.5, 3, 0.25};
    const auto definition = [&](const Signal& input) {
        Signal output = mixed_down(input, 0.1);
        for (std::size_t n = 0; n < input.size(); ++n) {
            output[n] = -1.5 * output[n].real() * weights[n % weights.size()];
        }
        return output;
    };
    for_step_cases({{cf32, 1}, {cu8, 3}, {f64, 2}}, [&](const Context& context, const AnyChain& start) {
        const AnyChain steps = start.shift(0.1).window(weights).real().gain(-1.5);
        CHECK(steps.build({500}).choices().size() == 1);
        check_step(context, steps, 1, definition);
    });
}

TEST_CASE("pipeline: integrate gives the mean of each block, and of what is left" * tag::asan) {
    using enum SampleType;
    for_step_cases({{f32, 1}, {cf64, 2}, {ci8, 3}, {f32, 37}}, [&](const Context& context, const AnyChain& start) {
        for (const std::size_t count : {1U, 3U, 70U, 1200U}) {
            const auto definition = [&](const Signal& input) {
                Signal means;
                for (std::size_t first = 0; first < input.size(); first += count) {
                    const auto block = std::span(input).subspan(first, std::min(count, input.size() - first));
                    means.push_back(std::reduce(block.begin(), block.end()) / static_cast<double>(block.size()));
                }
                return means;
            };
            // The means of noise are small beside the rounding of their terms.
            check_step(context, start.integrate(count), count, definition, 20);
        }
    });
}

TEST_CASE("pipeline: a long integration keeps its precision, and starts on the recording's boundaries") {
    for (const Context& context : {Context("native"), open_device()}) {
        auto long_mean = chain<float>(context).integrate(1 << 21).build({1 << 14});
        CHECK(relative_error(run_whole(long_mean, std::vector<float>(1 << 21, 0.1F)), {0.1}) < 2e-7);

        auto means = chain<float>(context).integrate(4).build();
        means.any().start_at(6);
        CHECK(means.any().output_position() == 2);
        CHECK(means.delay() == -1.5);
        CHECK(run_whole(means, {6, 7, 8, 9, 10, 11, 12, 13}) == Signal{9.5, 12.5});
    }
}

TEST_CASE("pipeline: agc divides by the running RMS, from the first sample on" * tag::asan) {
    using enum SampleType;
    const AgcOptions options{.level = 0.5, .time_constant = 30, .max_gain = 0.9};
    const auto definition = [&](const Signal& input) {
        Signal output;
        double weighted_power = 0;
        double weights = 0;
        for (const std::complex<double> sample : input) {
            weighted_power = weighted_power * std::exp(-1 / options.time_constant) + std::norm(sample);
            weights = weights * std::exp(-1 / options.time_constant) + 1;
            output.push_back(sample * std::min(options.max_gain, options.level / std::sqrt(weighted_power / weights)));
        }
        return output;
    };
    for_step_cases({{f32, 1}, {ci16, 3}, {f64, 2}}, [&](const Context& context, const AnyChain& start) {
        check_step(context, start.agc(options), 1, definition, 4);
    });
}

TEST_CASE("pipeline: agc leaves silence silent, and follows a fade of 60 dB") {
    std::vector<float> input(100, 0);
    input.resize(1100, 1);
    input.resize(4100, 1e-3F);
    auto agc = chain<float>(Context("native")).agc({.time_constant = 100}).build();
    const Signal output = run_whole(agc, input);
    CHECK(output[99] == 0.0);
    CHECK(output[1099].real() == doctest::Approx(1).epsilon(1e-3));
    CHECK(output.back().real() == doctest::Approx(1).epsilon(1e-3));
}

TEST_CASE("pipeline: a map can see its frame, its channel and the sample before" * tag::simulated) {
    const std::string source = R"(
        float2 map(float2 value, float2 previous, ulong frame, uint channel, global const float* data) {
            return (float2)(value.x - data[channel] * previous.x + 100 * frame, 7);
        })";
    for_each_family([&](const Context& context) {
        auto difference = chain<float>(context, {.channels = 2})
                              .map_with_previous(source, context.upload(std::vector<float>{1, 2}))
                              .build({2});
        CHECK(run_whole(difference, {1, 10, 2, 20, 4, 30}) == Signal{1, 10, 101, 100, 202, 190});
        difference.any().start_at(5);
        CHECK(run_whole(difference, {1, 10}) == Signal{501, 510});
    });
}

TEST_CASE("pipeline: a window and an fft take each channel apart, fused or not" * tag::asan) {
    const Context context("native");
    const std::vector<double> weights = noise<double>(8, 1);
    for (const bool fuse : {true, false}) {
        auto spectra = chain<cf32>(context, {.channels = 3}).window(weights).fft(8).build({20, fuse});
        StreamRun run(context, spectra.any(), 80);
        run.feed(0, 80, [](std::size_t n) { return n / 8; });
        for (std::size_t channel = 0; channel < 3; ++channel) {
            Signal windowed = run.inputs[channel].values;
            Signal bins;
            for (std::size_t n = 0; n < windowed.size(); ++n) {
                windowed[n] *= weights[n % 8];
                bins.push_back(run.outputs.at(channel * 8 + n % 8).at(n / 8));
            }
            CHECK(relative_error(bins, reference_transform(windowed, {8})) <= 1e-6);
        }
    }
}

TEST_CASE("pipeline: istft undoes stft, and joins a branch that never left the time domain" * tag::asan) {
    const Context context("native");
    const Window window = make_window(WindowKind::hamming, 16);
    const auto stereo = chain<float>(context, {.channels = 2});
    const auto spectra = stereo.stft({.size = 16, .hop = 4, .window = window});
    auto pipeline = join(stereo, spectra.gain(-2).istft({.size = 16, .hop = 4, .window = window})).merge().build({50});
    StreamRun run(context, pipeline.any(), 400);
    run.feed(0, 400, [](std::size_t n) { return n < 16 ? 0 : (n - 12) / 4 * 4; });
    run.flush();
    for (std::size_t channel = 0; channel < 2; ++channel) {
        CHECK(run.outputs.at(channel) == run.inputs[channel].values);
        CHECK(relative_error(run.outputs.at(2 + channel), upfirdn(run.inputs[channel].values, {-2}, 1, 1)) <= 2e-6);
    }
    check_refused({"16 bins", "2 channels of 9 bins"}, [&] { spectra.istft<cf32>({.size = 16}).build(); });
}

TEST_CASE("pipeline: a matrix, sections and cross spectra take the chain's channels" * tag::asan) {
    const auto stereo = chain<float>(Context("native"), {.channels = 2});
    auto mixer = stereo.matrix({1, 1, 1, -1, 0, 2}).named("mix").iir({{1, 0, 0, 1, -0.5, 0}}).named("tone").build();
    CHECK(relative_error(run_whole(mixer, {3, 1, 0, 0}), {4, 2, 2, 2, 1, 1}) <= 1e-6);
    mixer.step("mix").set_taps(std::vector<float>{0, 1, 1, 0, 0, 0});
    mixer.step("tone").set_sections(std::vector<Section>{{1, 0, 0, 1, 0.5, 0}});
    CHECK(relative_error(run_whole(mixer, {3, 1, 0, 0}), {1, 3, 0, -0.5, -1.5, 0}) <= 1e-6);

    auto products = stereo.cross_spectra({.size = 1, .window = {1}, .scaling = Scaling::none}).build();
    CHECK(relative_error(run_whole(products, {3, 1, 1, -1}), {5, 1, 1}) <= 1e-6);
}

TEST_CASE("pipeline: a matrix sums two channels bin by bin, and istft takes the sum") {
    const auto spectra = chain<cf32>(Context("native"), {.channels = 2}).stft({.size = 2, .hop = 2, .window = {1, 1}});
    auto sum = spectra.matrix({1, 0, 1, 0, 0, 1, 0, 1}).istft({.size = 2, .hop = 2, .window = {1, 1}}).build();
    CHECK(relative_error(run_whole(sum, {1, 10, 2, 20}), {11, 22}) < 1e-6);
}

TEST_CASE("pipeline: a named resampler follows a drifting clock") {
    auto pipeline = chain<float>(Context("native")).resample({.ratio = 1.5}).named("clock").gain(1).build({1000});
    pipeline.step("clock").set_ratio(1.51);
    const std::vector<float> ones(10'000, 1);
    const Signal steady = process_stored(pipeline.any(), std::as_bytes(std::span(ones)));
    CHECK(static_cast<double>(steady.size()) == doctest::Approx(15'100).epsilon(2e-4));
    CHECK(steady.back().real() == doctest::Approx(1).epsilon(1e-4));
}

TEST_CASE("pipeline: named steps are retuned and given new taps in mid-stream" * tag::asan) {
    const std::vector<cf32> input = noise<cf32>(600, 1);
    const std::vector<float> first_taps = noise<float>(5, 2);
    // The new tail is longer than the buffer after the filter.
    const std::vector<float> second_taps = noise<float>(90, 3);
    for (const Context& context : {Context("native"), open_device()}) {
        auto inner = chain<cf32>(context).gain(2).named("volume").build({16});
        auto pipeline = chain<cf32>(context)
                            .shift(0.25)
                            .shift(0.1)
                            .named("tuner")
                            .filter(first_taps)
                            .named("channel")
                            .then(std::move(inner))
                            .build({16});
        pipeline.step("tuner").set_frequency(-0.2);
        pipeline.step("channel").set_taps(second_taps);
        pipeline.step("volume").set_gain(-1);
        Signal expected = upfirdn(mixed_down(widen(input), 0.05), widen(second_taps), 1, 1);
        std::ranges::transform(expected, expected.begin(), std::negate());
        CHECK(relative_error(run_whole(pipeline, input), expected) <= 2e-6);

        check_refused({"'tone'", "'tuner', 'channel', 'volume'"}, [&] { static_cast<void>(pipeline.step("tone")); });
        check_refused({"no taps"}, [&] { pipeline.step("volume").set_taps(first_taps); });
        check_refused({"gain step"}, [&] { pipeline.step("tuner").set_gain(1); });
        check_refused({"no step that shifts"}, [&] { pipeline.step("volume").set_frequency(0.1); });
        check_refused({"gain is 1e+39"}, [&] { pipeline.step("volume").set_gain(1e39); });
        CHECK(relative_error(run_whole(pipeline, input), expected) <= 2e-6);
    }
}

TEST_CASE("pipeline: a step's wrong setting is refused by name" * tag::asan) {
    const auto start = chain<cf32>(Context("native"));
    const auto refused = [](const std::string& cause, const auto& make) {
        check_refused({cause}, [&] { static_cast<void>(make().build()); });
    };
    refused("deviation is 75000", [&] { return start.fm_demodulate(75e3); });
    refused("fm_demodulate's input", [&] { return start.real().any().fm_demodulate(0.1); });
    refused("gain is nan", [&] { return start.gain(std::nan("")); });
    refused("time_constant is 0", [&] { return start.agc({.time_constant = 0}); });
    refused("level is -1", [&] { return start.agc({.level = -1}); });
    refused("frames is 0", [&] { return start.integrate(0); });
    refused("a0", [&] { return start.iir({{1, 0, 0, 0, 0, 0}}); });
    refused("a step before it", [&] { return start.named("input"); });
    refused("already named 'a'", [&] { return start.real().named("a").named("b"); });
    refused("two steps are named 'a'", [&] { return start.real().named("a").gain(2).named("a"); });
}

}  // namespace
}  // namespace clsignal::test
