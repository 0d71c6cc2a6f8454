// Istft against its definition, and as the inverse of Stft.
#include <numeric>

#include "spectrum/harness.hpp"

namespace clsignal::test {
namespace {

struct IstftCase {
    SampleType output;
    IstftOptions options;
};

std::vector<IstftCase> istft_cases() {
    using enum SampleType;
    constexpr Layout planar = Layout::planar;
    return {
        {f32, {.size = 64, .hop = 16, .fft_size = 64}},
        {cf32, {.size = 50, .hop = 21, .fft_size = 60, .shift = true, .channels = 3}},
        {f64, {.size = 31, .hop = 3, .fft_size = 35, .channels = 2, .layout = planar}},
        {cf32, {.size = 32, .hop = 32, .fft_size = 32, .channels = 3, .layout = planar}},
        {cf32, {.size = 40, .hop = 19, .fft_size = 40, .channels = 16}},
        {f32, {.size = 24, .hop = 6, .fft_size = 24, .channels = 32}},
        {f32, {.size = 500, .hop = 250, .fft_size = 512, .channels = 2}},
    };
}

// The inverse transform of one spectrum, as the conjugate of the transform of its conjugate.
Signal inverse_of(std::span<const cf64> bins, const IstftOptions& options, bool is_real) {
    const std::size_t points = options.fft_size;
    Signal conjugates(points);
    for (std::size_t bin = 0; bin < points; ++bin) {
        const std::size_t place = options.shift ? (bin + points / 2) % points : bin;
        conjugates[bin] = place < bins.size() ? std::conj(bins[place]) : bins[points - place];
    }
    Signal segment = reference_transform(conjugates, {points});
    for (cf64& sample : segment) {
        sample = (is_real ? sample.real() : std::conj(sample)) / static_cast<double>(points);
    }
    return segment;
}

// Random spectra are not those of any signal, so only the least-squares overlap-add gives the expected samples.
void check_istft(const Context& context, IstftCase own, std::size_t frames = 40) {
    IstftOptions& options = own.options;
    options.window = make_window<double>(WindowKind::hamming, options.size);
    options.block_size = 6;
    const std::vector<double>& window = options.window.weights;
    const double gain = std::reduce(window.begin(), window.end());
    AnyStream istft = make_istft(context, own.output, options);
    StreamRun run(context, istft, frames);
    run.feed(0, frames, [&](std::size_t n) { return n * options.hop; });
    run.flush();

    const std::size_t bins = istft.shape().input_bins;
    Signal expected;
    for (const Samples& input : run.inputs) {
        Signal sums((frames - 1) * options.hop + options.size);
        std::vector<double> weights(sums.size());
        for (std::size_t frame = 0; frame < frames; ++frame) {
            const Signal segment = inverse_of(std::span(input.values).subspan(frame * bins, bins), options,
                                              format_of(own.output).parts == 1);
            for (std::size_t n = 0; n < options.size; ++n) {
                sums[frame * options.hop + n] += gain * window[n] * segment[n];
                weights[frame * options.hop + n] += window[n] * window[n];
            }
        }
        std::ranges::transform(sums, weights, std::back_inserter(expected), std::divides());
    }
    CHECK(relative_error(all_outputs(run), expected) <= (format_of(own.output).is_double() ? 1e-13 : 2e-6));
    CHECK(istft.tail_size() == 0);
}

TEST_CASE("istft: the weighted overlap-add of any spectra") {
    const std::vector<IstftCase> cases = istft_cases();
    for_cases(cases.size(), 5, [&](const Context& context, std::size_t i) { check_istft(context, cases[i]); });
}

TEST_CASE("istft: a stream with fewer frames than overlap" * tag::asan) {
    check_istft(Context("native"), istft_cases()[2], 3);
}

TEST_CASE("istft: a short stream of planar channels in both families" * tag::simulated) {
    for (const KernelFamily family : families) {
        check_istft(open_device(family), {SampleType::f32, istft_cases()[2].options}, 8);
    }
}

// The Hann window's first weight is zero. Near both ends, its small weights magnify the FFT's rounding errors.
template <class T>
void check_round_trip(const Context& context, Scaling scaling, double tolerance) {
    constexpr std::size_t size = 64;
    const std::vector<T> input = noise<T>(size + 20 * 16, 1);
    Stft<T> stft(context, {.size = size, .hop = 16, .scaling = scaling, .rate = 8000});
    Istft<T> istft(context, {.size = size, .hop = 16, .scaling = scaling, .rate = 8000});
    std::vector<detail::ComplexOf<T>> spectra(stft.output_size(input.size()));
    stft.process(input, spectra);
    Signal expected = widen(input);
    expected.front() = 0;
    for (int stream = 0; stream < 2; ++stream) {
        const Signal output = run_whole(istft, spectra);
        CHECK(relative_error(output, expected) <= 100 * tolerance);
        CHECK(relative_error({output.begin() + 16, output.end() - 16}, {expected.begin() + 16, expected.end() - 16}) <=
              tolerance);
    }
    CHECK(stft.delay() + istft.delay() / stft.any().rate_ratio() == 0);
}

TEST_CASE("istft: the inverse of an Stft gives the input back") {
    for (const Scaling scaling : {Scaling::spectrum, Scaling::density, Scaling::none}) {
        check_round_trip<float>(Context("native"), scaling, 4e-7);
        check_round_trip<cf64>(Context("native"), scaling, 1e-15);
    }
    for_sample({.cases = families.size()},
               [](std::size_t i) { check_round_trip<float>(open_device(families.at(i)), Scaling::density, 4e-7); });
}

TEST_CASE("istft: a stream that starts in mid-recording agrees after its history") {
    AnyStream istft = make_istft(Context("native"), SampleType::cf32, {.size = 16, .hop = 5});
    const std::vector<cf32> spectra = noise<cf32>(16 * 12, 1);
    const Signal whole = process_stored(istft, std::as_bytes(std::span(spectra)));
    istft.start_at(4);
    CHECK(istft.output_position() == 20);
    CHECK(istft.history() == 3);
    const Signal later = process_stored(istft, std::as_bytes(std::span(spectra).subspan(16 * 4)));
    CHECK(Signal(later.begin() + 15, later.end()) == Signal(whole.begin() + 35, whole.end()));
    check_refused({"position"}, [&] { istft.start_at(std::uint64_t{1} << 62); });
}

TEST_CASE("istft: what cannot be inverted is refused by name") {
    const Context context("native");
    check_refused({"window", "NOLA", "hop of 8"}, [&] { Istft<float>(context, {.size = 8, .hop = 8}); });
    check_refused({"NOLA", "sample 2"}, [&] { Istft<float>(context, {.size = 2, .hop = 3, .window = {1, 1}}); });
    check_refused({"NOLA"}, [&] { Istft<cf32>(context, {.size = 2, .window = {0, 0}, .scaling = Scaling::none}); });
    check_refused({"shift"}, [&] { Istft<float>(context, {.size = 8, .shift = true}); });
    check_refused({"ci16"}, [&] { make_istft(context, SampleType::ci16, {.size = 8}); });
    Istft<float> istft(context, {.size = 8});
    std::vector<float> output(8);
    check_refused({"whole number of frames", "5 bins"}, [&] { istft.process(std::vector<cf32>(7), output); });
}

}  // namespace
}  // namespace clsignal::test
