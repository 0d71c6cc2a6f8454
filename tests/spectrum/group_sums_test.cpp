// Welch's `group` strategies, each with its parameters forced, against the definition.
#include "api/handles.hpp"
#include "spectrum/harness.hpp"
#include "spectrum/welch.hpp"

namespace clsignal::test {
namespace {

void check_group_welch(const Context& context, const char* strategy, SampleType input, WelchOptions options) {
    options.scaling = Scaling::none;
    const spectrum::Problem problem = spectrum::welch_problem(input, options);
    INFO(strategy, " for ", problem.describe());
    runtime::Engine& engine = api::engine_of(context);
    AnyStream welch = api::as_stream(
        engine, std::make_unique<spectrum::Periodogram>(engine, problem, dispatch::Constraints{.strategy = strategy}));
    const std::size_t samples = options.size + 44 * options.hop;
    StreamRun run(context, welch, samples);
    run.feed(0, samples, [&](std::size_t n) {
        const std::size_t segments = n < options.size ? 0 : (n - options.size) / options.hop + 1;
        return options.averages == 0 ? 0 : segments / options.averages;
    });
    run.flush();
    Signal expected;
    for (const Samples& signal : run.inputs) {
        const std::vector<Signal> spectra = segment_spectra(
            signal.values,
            {.size = options.size, .hop = options.hop, .fft_size = options.fft_size, .detrend = options.detrend});
        for (std::size_t place = 0; place < welch.shape().bins; ++place) {
            const std::size_t bin = options.shift ? (place + (options.fft_size + 1) / 2) % options.fft_size : place;
            append_mean_products(expected, spectra, spectra, bin, options.averages, 1);
        }
    }
    CHECK(relative_error(all_outputs(run), expected) <= (format_of(input).is_double() ? 1e-13 : 2e-6));
}

// The cases have odd and even counts of real frames, slots that share a row, and interleaved and planar channels.
TEST_CASE("welch: powers that are summed within the transform, and averages side by side" * tag::simulated) {
    using enum SampleType;
    const std::vector<std::pair<SampleType, WelchOptions>> cases{
        {cf32, {.size = 45, .hop = 20, .fft_size = 45, .shift = true}},
        {f32, {.size = 50, .hop = 31, .fft_size = 64, .averages = 7, .detrend = Detrend::linear}},
        {cu8, {.size = 32, .hop = 32, .fft_size = 32, .averages = 1, .channels = 5, .detrend = Detrend::constant}},
        {f64, {.size = 21, .hop = 9, .fft_size = 21, .averages = 4, .channels = 2, .layout = Layout::planar}},
        {ci16, {.size = 600, .hop = 40, .fft_size = 600, .averages = 19, .detrend = Detrend::constant}},
        {i16, {.size = 16, .hop = 8, .fft_size = 16, .averages = 2, .block_size = 50, .channels = 3}}};
    const Context context = open_device(KernelFamily::group, as_small_gpu);
    std::size_t row = 0;
    for (const char* strategy : {"average-fused/group", "average/group"}) {
        for_sample({cases.size(), row++, 3},
                   [&](std::size_t i) { check_group_welch(context, strategy, cases[i].first, cases[i].second); });
    }
}

}  // namespace
}  // namespace clsignal::test
