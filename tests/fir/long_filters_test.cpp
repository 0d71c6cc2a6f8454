// Filters of up to 2^20 taps.
#include <algorithm>

#include "fir/harness.hpp"

namespace clsignal::test {
namespace {

constexpr std::size_t most_taps = 1 << 20;

// Checks a spread of the outputs that every tap contributes to.
void check_longest(const Context& context, FirMethod method, std::size_t decimation) {
    const std::vector<float> taps = noise<float>(most_taps, 1);
    const std::vector<float> input = noise<float>(most_taps + 40 * decimation, 2);
    Fir<float> fir(context, taps, {.decimation = decimation, .method = method});
    CAPTURE(fir.describe());
    check_no_fallback(fir.choices());
    std::vector<float> output(fir.output_size(input.size()));
    fir.process(input, output);
    Signal actual;
    Signal expected;
    for (std::size_t index = output.size() - 40; index < output.size(); ++index) {
        double sum = 0;
        for (std::size_t k = 0; k < most_taps; ++k) {
            sum += static_cast<double>(taps[k]) * static_cast<double>(input[index * decimation - k]);
        }
        actual.emplace_back(output[index]);
        expected.emplace_back(sum);
    }
    CHECK(relative_error(actual, expected) <= 2e-6);
}

TEST_CASE("fir: the longest filter keeps its accuracy") {
    const Context lanes = open_device(KernelFamily::lanes);
    check_longest(lanes, FirMethod::automatic, 1);
    check_longest(lanes, FirMethod::direct, 4096);
    check_longest(open_device(KernelFamily::group, as_small_gpu), FirMethod::direct, 4096);
}

// A whole history of input would take minutes by these strategies, so this input is short.
TEST_CASE("fir: the longest filter runs directly without decimation") {
    const std::vector<float> taps = noise<float>(most_taps, 3);
    const std::vector<float> input = noise<float>(300, 4);
    Signal expected = direct_sum(widen(input), widen(std::span(taps).first(input.size())));
    expected.resize(input.size());
    for (const KernelFamily family : families) {
        Fir<float> fir(open_device(family), taps, {.method = FirMethod::direct, .block_size = 300});
        std::vector<float> output(input.size());
        fir.process(input, output);
        CHECK(relative_error(widen(output), expected) <= 2e-6);
    }
}

TEST_CASE("fir: sums of many partial sums" * tag::wide) {
    const Context context = open_device();
    for (const char* strategy : {"direct/lanes", "direct-dot/lanes", "direct/group"}) {
        check_stream(context, {fir_problem(SampleType::f32, 9001, false), strategy, {}, 10'000});
    }
}

TEST_CASE("fir: the longest filter in segments beyond local memory" * tag::wide) {
    check_longest(open_device(KernelFamily::group, as_small_gpu), FirMethod::automatic, 1);
}

TEST_CASE("fir: segments beyond local memory take three launches") {
    const Context context = open_device(KernelFamily::group, as_small_gpu);
    CHECK(contains(Fir<float>(context, noise<float>(5000, 5)).describe(), "overlap-save-long/group"));
    fir::Problem bank = fir_problem(SampleType::cf64, 2049, true);
    bank.filters = 2;
    check_stream(context, {bank, "overlap-save-long/group", {{"fft_size", 4096}}, 20'000});
    check_stream(context, {fir_problem(SampleType::cf64, 2048, true), "overlap-save/group", {}, 40});
    check_error(ErrorCode::unsupported, {"overlap-save", "fft_size=32", "lanes kernels"},
                [] { OverlapSave<float>(open_device(KernelFamily::lanes), noise<float>(32, 6), {.fft_size = 32}); });
}

}  // namespace
}  // namespace clsignal::test
