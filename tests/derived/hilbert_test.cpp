// The analytic signal and the envelope.
#include "derived/harness.hpp"

namespace clsignal::test {
namespace {

using enum SampleType;

// SciPy's recipe: the DFT of the padded or cropped input, the one-sided gains, and the inverse DFT.
// The bins of the latest input are kept, since the outputs of one channel are asked for in a row.
ChannelDefinition analytic_signal(std::size_t period) {
    return [period, latest = Signal(), bins = Signal()](const Signal& input, std::size_t n) mutable {
        if (input != latest) {
            bins = latest = input;
            bins.resize(period);
            bins = reference_transform(bins, {period});
        }
        std::complex<double> sum;
        for (std::size_t k = 0; 2 * k <= period; ++k) {
            sum += bins[k] * turn(k * n, period) * (k == 0 || 2 * k == period ? 1.0 : 2.0);
        }
        return sum / static_cast<double>(period);
    };
}

std::function<void(const Context&)> hilbert_case(SampleType input, const HilbertOptions& options) {
    return [=](const Context& context) {
        const SampleType output = options.detect == Detect::none ? complex_type_of(input) : real_type_of(input);
        AnyTransform hilbert = make_hilbert(context, input, output, options);
        check_channels(context, hilbert,
                       {.channels = options.channels,
                        .layout = options.layout,
                        .arrays = 2,
                        .detect = options.detect,
                        .error_gain = options.detect == Detect::power_db ? 3.0 : 1.0},
                       analytic_signal(options.fft_size > 0 ? options.fft_size : options.size));
    };
}

TEST_CASE("hilbert: every short length, padded and cropped" * tag::asan) {
    const Context context("native");
    for (std::size_t size = 1; size <= 38; ++size) {
        hilbert_case(f64, {.size = size})(context);
        hilbert_case(f32, {.size = 19, .fft_size = size})(context);
    }
}

TEST_CASE("hilbert: lengths, detectors, channels and types on every path") {
    on_every_path(
        {hilbert_case(f32, {.size = 1024}), hilbert_case(f64, {.size = 509, .channels = 2, .layout = Layout::planar}),
         hilbert_case(i16, {.size = 500, .fft_size = 512, .detect = Detect::power}),
         hilbert_case(f32, {.size = 100, .fft_size = 67, .detect = Detect::power_db}),
         hilbert_case(f32, {.size = 250, .detect = Detect::magnitude, .channels = 35}),
         hilbert_case(f64, {.size = 600, .fft_size = 512, .channels = 3})},
        6);
}

TEST_CASE("hilbert: the envelopes of 64 modulated tones, in place in a device buffer" * tag::simulated) {
    constexpr std::size_t frames = 64;
    constexpr std::size_t channels = 64;
    std::vector<float> tones(frames * channels);
    Signal envelopes(tones.size());
    for (std::size_t i = 0; i < tones.size(); ++i) {
        const std::size_t frame = i / channels;
        envelopes[i] = 1 + static_cast<double>(i % channels) / 100 * turn(2 * frame, frames).real();
        tones[i] = static_cast<float>(envelopes[i].real() * turn(11 * frame, frames).imag());
    }
    families_share({[&](const Context& context) {
        Hilbert<float, float> hilbert(context, {.size = frames, .detect = Detect::magnitude, .channels = channels});
        const Buffer<float> buffer = context.upload(tones);
        hilbert.enqueue(buffer, buffer).wait();
        CHECK(relative_error(widen(context.download(buffer)), envelopes) <= 1e-6);
        CHECK(hilbert.any().shape().output == Shape{frames, channels});
    }});
}

TEST_CASE("hilbert: mistakes are refused by name") {
    const Context context("native");
    const auto refused = [&](const std::string& cause, const HilbertOptions& options) {
        check_refused({cause}, [&] { Hilbert<float>(context, options); });
    };
    refused("size is 0", {});
    refused("size is 67108865", {.size = (1 << 26) + 1});
    refused("fft_size is 67108865", {.size = 8, .fft_size = (1 << 26) + 1});
    refused("channels is 0", {.size = 8, .channels = 0});
    refused("1024 channels of 2097152 samples", {.size = 8, .fft_size = 1 << 21, .channels = 1024});
    refused("detect gives real output", {.size = 8, .detect = Detect::magnitude});
    check_refused({"detect must name"}, [&] { Hilbert<float, float>(context, {.size = 8}); });
    check_refused({"from real samples"}, [&] { make_hilbert(context, cf32, cf32, {.size = 8}); });

    Hilbert<float> hilbert(context, {.size = 8, .channels = 2});
    std::vector<float> samples(24);
    std::vector<std::complex<float>> analytic(24);
    check_refused({"not a whole number"}, [&] { hilbert.process(samples, analytic); });
    check_refused({"no inverse"}, [&] { hilbert.any().inverse(analytic, samples); });
}

}  // namespace
}  // namespace clsignal::test
