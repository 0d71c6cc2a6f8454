// Stft and Welch against their definitions.
#include <numeric>

#include "spectrum/harness.hpp"

namespace clsignal::test {
namespace {

template <class In>
void check_stft(const Context& context, std::size_t size, std::size_t hop, std::size_t fft_size) {
    Stft<In> stft(context, {.size = size, .hop = hop, .fft_size = fft_size, .block_size = 1000});
    StreamRun run(context, stft.any(), 4000);
    run.feed(0, 4000, [=](std::size_t n) { return n < size ? 0 : (n - size) / hop + 1; });
    CHECK(stft.tail_size() == 0);
    Signal actual;
    Signal expected;
    const std::vector<Signal> frames =
        segment_spectra(run.inputs[0].values, {.size = size, .hop = hop, .fft_size = fft_size});
    for (std::size_t i = 0; i < frames.size() * run.outputs.size(); ++i) {
        actual.push_back(run.outputs[i % run.outputs.size()].at(i / run.outputs.size()));
        expected.push_back(frames[i / run.outputs.size()][i % run.outputs.size()] * 2.0 / static_cast<double>(size));
    }
    CHECK(run.outputs.size() == (detail::RealSample<In> ? fft_size / 2 + 1 : fft_size));
    CHECK(relative_error(actual, expected) <= 2e-6);
}

TEST_CASE("stft: frames that overlap, and frames with gaps" * tag::asan) {
    for_each_path([](const Context& context) {
        check_stft<ci16>(context, 100, 7, 128);
        check_stft<float>(context, 30, 45, 30);
    });
    check_stft<ci16>(open_mixed(100), 100, 7, 128);
}

template <class In>
void check_welch(const Context& context, std::size_t size, std::size_t averages, std::size_t samples) {
    constexpr double rate = 48'000;
    Welch<In> welch(context, {.size = size, .rate = rate, .averages = averages, .block_size = samples / 3});
    StreamRun run(context, welch.any(), samples);
    run.feed(0, samples,
             [=](std::size_t n) { return n < size || averages == 0 ? 0 : ((n - size) / (size / 2) + 1) / averages; });
    run.flush();
    const std::vector<Signal> frames =
        segment_spectra(run.inputs[0].values, {.size = size, .hop = size / 2, .fft_size = size});
    for (std::size_t bin = 0; bin < run.outputs.size(); ++bin) {
        const double sides = detail::RealSample<In> && bin > 0 && 2 * bin < size ? 2 : 1;
        Signal expected;
        append_mean_products(expected, frames, frames, bin, averages,
                             sides / (rate * 0.375 * static_cast<double>(size)));
        REQUIRE(relative_error(run.outputs[bin], expected) <= 2e-6);
    }
}

TEST_CASE("welch: without scaling, the bins of real samples are not doubled") {
    const std::vector<float> cosine{1, 0, -1, 0};
    const auto spectrum = [&](Scaling scaling) {
        Welch<float> welch(open_device(), {.size = 4, .window = {1, 1, 1, 1}, .scaling = scaling});
        return run_whole(welch, cosine);
    };
    CHECK(relative_error(spectrum(Scaling::none), {0, 4, 0}) < 1e-6);
    CHECK(relative_error(spectrum(Scaling::spectrum), {0, 0.5, 0}) < 1e-6);
}

TEST_CASE("welch: short averages, and long ones that the transform sums") {
    on_every_path({[](const Context& context) { check_welch<cu8>(context, 50, 7, 3000); },
                   [](const Context& context) { check_welch<float>(context, 256, 0, 60'000); }});
    check_welch<cf32>(open_device(), 1024, 300, 400'000);
}

TEST_CASE("welch: the sums follow a stream that changes path" * tag::asan) {
    check_welch<cu8>(open_mixed(500), 50, 7, 3000);
    check_welch<cu8>(open_mixed(500, as_small_gpu), 50, 0, 3000);
}

TEST_CASE("welch: the native mean stays exact over 10^8 samples") {
    const std::vector<ci8> block = noise<ci8>(1 << 16, 1);
    Welch<ci8> welch(Context("native"), {.size = 256, .hop = 256, .scaling = Scaling::spectrum});
    const Signal once = run_whole(welch, block);
    for (std::size_t samples = 0; samples < 100'000'000; samples += block.size()) {
        welch.process(block, {});
    }
    CHECK(relative_error(run_whole(welch, {}), once) <= 2e-7);
}

// Running sums in single precision would stall far short of this.
TEST_CASE("welch: the mean stays exact over 10^9 samples") {
    const Context context = open_device();
    const std::vector<ci8> block = noise<ci8>(1 << 16, 1);
    Welch<ci8> welch(context, {.size = 256, .hop = 256, .scaling = Scaling::spectrum, .block_size = block.size()});
    const Signal once = run_whole(welch, block);
    const Buffer<ci8> input = context.upload(block);
    for (std::size_t samples = 0; samples < 1'000'000'000; samples += block.size()) {
        welch.enqueue(input, {});
    }
    CHECK(relative_error(run_whole(welch, {}), once) <= 2e-7);
}

TEST_CASE("spectra: bad options are refused by name") {
    const Context context = open_device();
    check_refused({"size is 0"}, [&] { Stft<cf32>(context, {}); });
    check_refused({"fft_size is 4"}, [&] { Stft<cf32>(context, {.size = 8, .fft_size = 4}); });
    check_refused({"window has 2"}, [&] { Welch<cf32>(context, {.size = 8, .window = {1, 1}}); });
    check_refused({"sums to zero"}, [&] { Stft<cf32>(context, {.size = 2, .window = {1, -1}}); });
    check_refused({"rate is 0"}, [&] { Welch<cf32>(context, {.size = 8, .rate = 0}); });
    check_refused({"detect"}, [&] { Stft<cf32, float>(context, {.size = 8}); });
}

}  // namespace
}  // namespace clsignal::test
