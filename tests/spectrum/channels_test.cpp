// Stft and Welch of many channels, and with detrending, against their definitions.
#include "spectrum/harness.hpp"

namespace clsignal::test {
namespace {

struct ChannelsCase {
    SampleType input;
    StftOptions options;
    std::size_t averages = 0;
};

// The cases reach both orientations of the lanes, every way to deinterleave, and both FFTs of the fused kernel.
std::vector<ChannelsCase> channels_cases() {
    using enum SampleType;
    constexpr Layout planar = Layout::planar;
    return {
        {ci16, {.size = 64, .hop = 64, .fft_size = 64, .shift = true, .channels = 19}, 3},
        {f32, {.size = 250, .hop = 100, .fft_size = 512, .channels = 3, .layout = planar}, 0},
        {cf32, {.size = 45, .hop = 20, .fft_size = 45, .channels = 17, .detrend = Detrend::linear}, 4},
        {i16,
         {.size = 50, .hop = 70, .fft_size = 50, .channels = 5, .layout = planar, .detrend = Detrend::constant},
         1},
        {cf32, {.size = 256, .hop = 64, .fft_size = 256, .detect = Detect::power, .channels = 4}, 5},
        {f64, {.size = 37, .hop = 11, .fft_size = 40, .detrend = Detrend::linear}, 0},
        {cu8, {.size = 34, .hop = 17, .fft_size = 34, .channels = 4, .detrend = Detrend::constant}, 7},
        {cf64, {.size = 96, .hop = 48, .fft_size = 96, .channels = 3}, 2},
    };
}

double tolerance_for(SampleType type) { return format_of(type).is_double() ? 1e-13 : 2e-6; }

std::size_t whole_segments(std::size_t samples, const StftOptions& options) {
    return samples < options.size ? 0 : (samples - options.size) / options.hop + 1;
}

// The usual call is short, so that a long call takes several launches.
void check_stft_channels(const Context& context, ChannelsCase own) {
    constexpr std::size_t samples = 900;
    StftOptions& options = own.options;
    options.block_size = 200;
    const bool has_powers = options.detect == Detect::power;
    AnyStream stft = make_stft(context, own.input, computed_type(own.input, has_powers ? 1 : 2), options);
    StreamRun run(context, stft, samples);
    run.feed(0, samples, [&](std::size_t n) { return whole_segments(n, options); });
    Signal expected;
    for (const Samples& input : run.inputs) {
        const std::vector<Signal> spectra = segment_spectra(input.values, options);
        for (std::size_t place = 0; place < stft.shape().bins; ++place) {
            const std::size_t bin = options.shift ? (place + options.fft_size / 2) % options.fft_size : place;
            for (const Signal& spectrum : spectra) {
                const cf64 value = spectrum[bin] * 2.0 / static_cast<double>(options.size);
                expected.push_back(has_powers ? std::norm(value) : value);
            }
        }
    }
    CHECK(relative_error(all_outputs(run), expected) <= tolerance_for(own.input));
}

void check_welch_channels(const Context& context, const ChannelsCase& own) {
    constexpr std::size_t samples = 1100;
    const StftOptions& options = own.options;
    AnyStream welch = make_welch(context, own.input,
                                 {.size = options.size,
                                  .hop = options.hop,
                                  .fft_size = options.fft_size,
                                  .averages = own.averages,
                                  .block_size = 300,
                                  .channels = options.channels,
                                  .layout = options.layout,
                                  .detrend = options.detrend});
    StreamRun run(context, welch, samples);
    run.feed(0, samples,
             [&](std::size_t n) { return own.averages == 0 ? 0 : whole_segments(n, options) / own.averages; });
    run.flush();
    Signal expected;
    for (const Samples& input : run.inputs) {
        const std::vector<Signal> spectra = segment_spectra(input.values, options);
        for (std::size_t bin = 0; bin < welch.shape().bins; ++bin) {
            const double sides = format_of(own.input).parts == 1 && bin > 0 && 2 * bin < options.fft_size ? 2 : 1;
            append_mean_products(expected, spectra, spectra, bin, own.averages,
                                 sides / (0.375 * static_cast<double>(options.size)));
        }
    }
    CHECK(relative_error(all_outputs(run), expected) <= tolerance_for(own.input));
}

TEST_CASE("stft: many channels, and detrending") {
    const std::vector<ChannelsCase> cases = channels_cases();
    for_cases(cases.size(), 60, [&](const Context& context, std::size_t i) { check_stft_channels(context, cases[i]); });
}

TEST_CASE("welch: many channels, and detrending") {
    const std::vector<ChannelsCase> cases = channels_cases();
    for_cases(cases.size(), 60,
              [&](const Context& context, std::size_t i) { check_welch_channels(context, cases[i]); });
}

TEST_CASE("spectra: planar channels on the calling thread" * tag::asan) {
    check_stft_channels(Context("native"), channels_cases()[3]);
    check_welch_channels(Context("native"), channels_cases()[1]);
}

TEST_CASE("stft: detrended planar channels in both families" * tag::simulated) {
    for (const KernelFamily family : families) {
        check_stft_channels(open_device(family), channels_cases()[3]);
    }
}

// The offset is 10^4 times the signal, so a mean with a relative error of 10^-7 would leave an error of 10^-3.
TEST_CASE("stft: detrending removes a large offset without a rounding error of the offset's size" * tag::wide) {
    const StftOptions options{
        .size = 1000, .hop = 1000, .fft_size = 1000, .scaling = Scaling::none, .detrend = Detrend::linear};
    std::vector<float> samples = noise<float>(options.size, 1);
    for (float& sample : samples) {
        sample += 1e4F;
    }
    Signal expected = segment_spectra(widen(samples), options).front();
    expected.resize(501);
    for (const KernelFamily family : every_family) {
        Stft<float> stft(open_device(family), options);
        CHECK(relative_error(run_whole(stft, samples), expected) <= 2e-6);
    }
}

TEST_CASE("spectra: bad channels and trends are refused by name") {
    const Context context("native");
    check_refused({"channels is 0"}, [&] { Stft<cf32>(context, {.size = 8, .channels = 0}); });
    check_refused({"channels is 65537"}, [&] { Welch<cf32>(context, {.size = 8, .channels = 65537}); });
    check_refused({"channels times", "67108864"}, [&] { Stft<cf32>(context, {.size = 1025, .channels = 65536}); });
    check_refused({"layout is 2"}, [&] { Welch<cf32>(context, {.size = 8, .layout = static_cast<Layout>(2)}); });
    check_refused({"detrend is 3"}, [&] { Stft<cf32>(context, {.size = 8, .detrend = static_cast<Detrend>(3)}); });
}

}  // namespace
}  // namespace clsignal::test
