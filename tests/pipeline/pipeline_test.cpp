// Chains and their fusion.
#include "fft/harness.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

std::size_t kernels_in(const std::string& description) {
    return static_cast<std::size_t>(std::ranges::count(description, '\n')) + 1;
}

TEST_CASE("pipeline: fused equals unfused, and both the definition" * tag::wide * tag::asan) {
    const std::vector<ci16> input = noise<ci16>(5000, 1);
    const std::vector<float> taps = noise<float>(33, 2);
    const std::vector<float> window = noise<float>(32, 3);
    Signal expected = upfirdn(mixed_down(widen(input), 0.12), widen(taps), 1, 4);
    expected.resize(expected.size() / 32 * 32);
    for (std::size_t n = 0; n < expected.size(); ++n) {
        expected[n] *= window[n % 32];
    }
    expected = reference_transform(expected, {32});
    std::ranges::transform(expected, expected.begin(), [](cf64 bin) { return std::norm(bin); });
    for_each_path([&](const Context& context) {
        const auto steps =
            chain<ci16>(context).shift(0.12).filter(taps, {.decimation = 4}).window(window).fft(32).power();
        for (const bool fuse : {true, false}) {
            Pipeline<ci16, float> pipeline = steps.build({.block_size = 700, .fuse = fuse});
            CHECK_MESSAGE(kernels_in(pipeline.describe()) == (fuse ? 2 : 5), pipeline.describe());
            CHECK(relative_error(run_whole(pipeline, input), expected) <= 2e-6);
            CHECK(relative_error(run_whole(pipeline, input), expected) <= 2e-6);
        }
    });
}

TEST_CASE("pipeline: channels pass through later steps, under random chunking, with every tail" * tag::asan) {
    for (const Context& context : {open_device(), open_mixed(100), Context("native")}) {
        const std::vector<float> taps = noise<float>(24, 1);
        auto pipeline = chain<cu8>(context)
                            .channelize(taps, {.channels = 4})
                            .resample(taps, {.up = 3, .down = 2})
                            .shift(-0.2)
                            .magnitude()
                            .build({500});
        CHECK(kernels_in(pipeline.describe()) == 3);
        StreamRun run(context, pipeline.any(), 3000);
        run.feed(0, 3000, [](std::size_t n) { return ((n + 3) / 4 * 3 + 1) / 2; });
        run.flush();
        Signal expected =
            upfirdn(upfirdn(mixed_down(run.inputs[0].values, 0.75), widen(taps), 1, 4), widen(taps), 3, 2);
        std::ranges::transform(expected, expected.begin(), [](cf64 sample) { return std::abs(sample); });
        CHECK(relative_error(run.outputs.at(3), expected) <= 2e-6);
    }
}

TEST_CASE("pipeline: the user's function sees each sample's number and its own data" * tag::asan) {
    for_each_family([](const Context& context) {
        const std::string source =
            "float2 map(float2 x, ulong n, global const float* data) { return (float2)(x.y * data[1] + n, 7); }";
        auto pipeline =
            chain<cf32>(context).shift(0.25).map<float>(source, context.upload(std::vector<float>{0, 10})).build({2});
        CHECK(kernels_in(pipeline.describe()) == 1);
        CHECK(relative_error(run_whole(pipeline, {1, 1, 1, 1, 1}), {0, -9, 2, 13, 4}) < 1e-6);
        pipeline.set_frequency(-0.25);
        CHECK(relative_error(run_whole(pipeline, {1, 1}), {0, 11}) < 1e-6);
    });
}

TEST_CASE("pipeline: a detector fuses into a channelizer, and a shift into a down-converter" * tag::asan) {
    const std::vector<cf32> input = noise<cf32>(400, 1);
    const auto steps = chain<cf32>(open_device())
                           .shift(0.3)
                           .down_convert({1, 2}, {.frequency = 0.9})
                           .channelize({1, 2, 3}, {.channels = 4})
                           .power();
    auto fused = steps.build({400});
    auto apart = steps.build({400, false});
    CHECK(kernels_in(fused.describe()) == 2);
    fused.set_frequency(0.05);
    apart.set_frequency(0.05);
    CHECK(relative_error(run_whole(fused, input), run_whole(apart, input)) <= 2e-6);
}

TEST_CASE("pipeline: any stream can be a step" * tag::asan) {
    const Context context = open_device();
    const std::vector<ci16> input = noise<ci16>(3000, 1);
    const std::vector<std::vector<float>> filters{noise<float>(20, 2), noise<float>(20, 3)};
    OverlapSave<cf32> bank(context, filters);

    auto inner = chain<cf32>(context, {.channels = 2}).shift(0.4).resample({1, 2, 1}, {.up = 2}).build({100});
    // The bank is in mid-stream when the chain takes it.
    std::vector<cf32> unused(10);
    bank.process(noise<cf32>(5, 4), unused);

    auto pipeline = chain<ci16>(context).then(std::move(bank)).then(std::move(inner)).build({700});
    pipeline.set_frequency(0.25);
    CHECK(pipeline.delay() == doctest::Approx(OverlapSave<cf32>(context, filters).delay() + 0.5));
    const Signal both = run_whole(pipeline, input);
    Signal second;
    for (std::size_t n = 1; n < both.size(); n += 2) {
        second.push_back(both[n]);
    }
    const Signal filtered = upfirdn(widen(input), widen(filters[1]), 1, 1);
    CHECK(relative_error(second, upfirdn(mixed_down(filtered, 0.25), {1, 2, 1}, 2, 1)) <= 2e-6);
}

TEST_CASE("pipeline: a stream that does not fit is refused and not lost" * tag::asan) {
    const Context context = open_device();
    const std::array taps{1.0F, 1.0F};
    AnyStream fir = make_fir(context, SampleType::f32, SampleType::f32, taps);
    // NOLINTBEGIN(bugprone-use-after-move): a refused step leaves the stream with its owner
    check_refused({"f32", "cf32"},
                  [&] { static_cast<void>(AnyChain(context, SampleType::cf32).then(std::move(fir))); });
    check_refused({"another context"},
                  [&] { static_cast<void>(AnyChain(open_device(), SampleType::f32).then(std::move(fir))); });
    const AnyChain steps = AnyChain(context, SampleType::f32).then(std::move(fir));
    // NOLINTEND(bugprone-use-after-move)
    check_refused({"size is 0"}, [&] { static_cast<void>(steps.stft({}).build()); });
    AnyStream pipeline = steps.build({16});
    CHECK(process_stored(pipeline, std::as_bytes(std::span(taps))) == Signal{1, 2});
    check_refused({"already been built"}, [&] { static_cast<void>(steps.build()); });

    const auto stereo = chain<float>(context, {.channels = 2});
    check_refused({"takes 1 channels", "has 2"}, [&] { stereo.then(Fir<float>(context, taps)).build(); });
    const MatrixFirOptions planar_sum{.inputs = 2, .layout = Layout::planar};
    check_refused({"planar"}, [&] { stereo.then(MatrixFir<float>(context, {1, 1}, planar_sum)).build(); });
    check_refused({"planar"},
                  [&] { stereo.then(Fir<float>(context, taps, {.channels = 2, .layout = Layout::planar})).build(); });
}

TEST_CASE("pipeline: a wrong chain is refused when it is built" * tag::asan) {
    const auto start = chain<cf32>(open_device(), {.channels = 2});
    check_refused({"come from the chain"}, [&] { start.stft({.size = 8, .channels = 2}).build(); });
    check_refused({"come from the chain"}, [&] { start.filter({1}, {.layout = Layout::planar}).build(); });
    check_refused({"block_size is 0"}, [&] { start.build({0}); });
    check_refused({"decimation is 0"}, [&] { start.down_convert({1}, {.decimation = 0}).build(); });
    check_error(ErrorCode::build_failed, {"map:2"},
                [&] { start.map("float2 map(float2 x, ulong n, global const float* d) {\n return y; }").build(); });
    check_refused({"no step that shifts"}, [&] { start.build().set_frequency(0.1); });
}

}  // namespace
}  // namespace clsignal::test
