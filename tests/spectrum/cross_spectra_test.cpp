// CrossSpectra against its definition, from windowed segments and from a polyphase bank.
#include <numbers>
#include <numeric>

#include "spectrum/harness.hpp"

namespace clsignal::test {
namespace {

struct CrossCase {
    SampleType input;
    CrossSpectraOptions options;
};

// The taps are not symmetric, so that their order matters.
std::vector<CrossCase> cross_cases() {
    using enum SampleType;
    constexpr Layout planar = Layout::planar;
    return {
        {cf32, {.size = 256, .hop = 128, .averages = 3}},
        {f32, {.size = 40, .hop = 20, .averages = 7, .channels = 5, .layout = planar, .detrend = Detrend::constant}},
        {ci8, {.size = 32, .hop = 32, .taps = noise<float>(4 * 32, 1)}},
        {i16, {.size = 64, .hop = 80, .channels = 4}},
        {cf64,
         {.size = 10,
          .hop = 7,
          .averages = 40,
          .channels = 9,
          .detrend = Detrend::linear,
          .taps = noise<float>(35, 2)}},
        {cf32, {.size = 64, .hop = 16, .averages = 1, .channels = 1}},
    };
}

// Each channel of the bank is the input mixed down, filtered and decimated, from the first whole filter on.
std::vector<Signal> bank_spectra(const Signal& input, const CrossSpectraOptions& options) {
    const Signal taps = widen(options.taps.weights);
    std::vector<Signal> spectra;
    for (std::size_t start = 0; start + taps.size() <= input.size(); start += options.hop) {
        const auto samples = std::span(input).subspan(start, taps.size());
        const Signal segment = detrended({samples.begin(), samples.end()}, options.detrend);
        Signal& spectrum = spectra.emplace_back();
        for (std::size_t bin = 0; bin < options.size; ++bin) {
            const Signal mixed =
                mixed_down(segment, static_cast<double>(bin) / static_cast<double>(options.size), start);
            spectrum.push_back(std::inner_product(taps.begin(), taps.end(), mixed.rbegin(), cf64()));
        }
    }
    return spectra;
}

void check_cross_spectra(const Context& context, CrossCase own) {
    constexpr std::size_t samples = 1100;
    CrossSpectraOptions& options = own.options;
    options.rate = 50;
    options.block_size = 300;
    const bool is_bank = !options.taps.weights.empty();
    const std::vector<double> weights = is_bank ? options.taps.weights : hann_weights(options.size);
    AnyStream cross = make_cross_spectra(context, own.input, options);
    StreamRun run(context, cross, samples);
    run.feed(0, samples, [&](std::size_t n) {
        return n < weights.size() || options.averages == 0
                   ? 0
                   : ((n - weights.size()) / options.hop + 1) / options.averages;
    });
    run.flush();

    const StftOptions segments{
        .size = options.size, .hop = options.hop, .fft_size = options.size, .detrend = options.detrend};
    std::vector<std::vector<Signal>> spectra;
    spectra.reserve(run.inputs.size());
    for (const Samples& input : run.inputs) {
        spectra.push_back(is_bank ? bank_spectra(input.values, options) : segment_spectra(input.values, segments));
    }
    const double scale = 1 / (options.rate * std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
    const std::size_t bins = cross.shape().bins;
    Signal expected;
    for (std::size_t first = 0, pair = 0; first < options.channels; ++first) {
        for (std::size_t second = first; second < options.channels; ++second, ++pair) {
            CHECK(pair_index(options.channels, first, second) == pair);
            for (std::size_t bin = 0; bin < bins; ++bin) {
                const double sides = format_of(own.input).parts == 1 && bin > 0 && 2 * bin < options.size ? 2 : 1;
                append_mean_products(expected, spectra[first], spectra[second], bin, options.averages, sides * scale);
            }
        }
    }
    CHECK(relative_error(all_outputs(run), expected) <= (format_of(own.input).is_double() ? 1e-12 : 2e-6));
    CHECK(run.outputs[1].front().imag() == 0);
}

TEST_CASE("cross spectra: every pair, from segments and from a bank") {
    const std::vector<CrossCase> cases = cross_cases();
    for_cases(cases.size(), 60, [&](const Context& context, std::size_t i) { check_cross_spectra(context, cases[i]); });
}

TEST_CASE("cross spectra: a bank on the calling thread" * tag::asan) {
    check_cross_spectra(Context("native"), cross_cases()[4]);
}

TEST_CASE("cross spectra: several tiles of pairs on a GPU" * tag::simulated) {
    check_cross_spectra(open_device(KernelFamily::group), cross_cases()[1]);
}

// As in scipy.signal.csd(x, y), the phase is that of y less that of x.
TEST_CASE("cross spectra: a second input that leads has a positive phase, in the shifted bin of its tone") {
    std::vector<cf64> frames;
    for (int n = 0; n < 8; ++n) {
        const double phase = 2 * std::numbers::pi * n / 8;
        frames.insert(frames.end(), {std::polar(2.0, phase), std::polar(3.0, phase + 0.5)});
    }
    CrossSpectra<cf64> cross(Context("native"), {.size = 8, .scaling = Scaling::spectrum, .shift = true});
    const Signal spectra = run_whole(cross, frames);
    CHECK(relative_error({spectra.at(5), spectra.at(8 + 5), spectra.at(16 + 5)}, {4, std::polar(6.0, 0.5), 9}) < 1e-14);
}

TEST_CASE("cross spectra: the mean stays exact over a million segments" * tag::wide) {
    const std::vector<ci8> block = noise<ci8>(2 * 64 * 1000, 1);
    for (const Context& context : {Context("native"), open_device()}) {
        CrossSpectra<ci8> cross(context, {.size = 64, .hop = 64, .block_size = block.size() / 2});
        const Signal once = run_whole(cross, block);
        for (int call = 0; call < 1000; ++call) {
            cross.process(block, {});
        }
        CHECK(relative_error(run_whole(cross, {}), once) <= 2e-7);
    }
}

TEST_CASE("cross spectra: bad options are refused by name") {
    const auto refused = [](const std::vector<std::string>& parts, const CrossSpectraOptions& options) {
        check_refused(parts, [&] { CrossSpectra<cf32>(Context("native"), options); });
    };
    refused({"channels is 1025", "1024"}, {.size = 8, .channels = 1025});
    refused({"pairs times the number of bins"}, {.size = 128, .channels = 1024});
    refused({"taps replace window"}, {.size = 2, .window = {1, 1}, .taps = {1, 1, 1, 1}});
    refused({"number of taps is 2"}, {.size = 4, .taps = {1, 1}});
    refused({"taps"}, {.size = 2, .taps = {1, std::nan("")}});
    refused({"taps sums to zero"}, {.size = 2, .scaling = Scaling::spectrum, .taps = {1, -1}});
    refused({"size is 0"}, {.taps = {1, 1}});
    check_refused({"second is 0"}, [] { pair_index(3, 1, 0); });
    check_refused({"second is 3"}, [] { pair_index(3, 1, 3); });
}

}  // namespace
}  // namespace clsignal::test
