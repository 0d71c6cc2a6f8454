// Partitioned convolution, and cross-fades.
#include "fir/harness.hpp"
#include "support/streams.hpp"

namespace clsignal::test {
namespace {

TEST_CASE("fir: partitions, in channels and banks, with a ring that wraps" * tag::asan) {
    const Context context = open_device(KernelFamily::automatic, as_small_gpu);
    fir::Problem bank = fir_problem(SampleType::i16, 700, true, 3);
    bank.channels = bank.filters = 2;
    fir::Problem plain = fir_problem(SampleType::f32, 2100, false);
    bank.block_size = plain.block_size = 64;
    for (const char* strategy : {"partitioned/lanes", "partitioned/group"}) {
        check_stream(context, {bank, strategy, {{"partition", 32}}});
        check_stream(context, {plain, strategy, {{"partition", 64}}});
    }
}

TEST_CASE("fir: the two launches of a GPU's partitions share the ring without a race" * tag::simulated) {
    const Context context = open_device(KernelFamily::group, as_small_gpu);
    fir::Problem matrix = fir_problem(SampleType::cf32, 600, true);
    matrix.inputs = matrix.filters = 2;
    matrix.block_size = 100;
    fir::Problem real = fir_problem(SampleType::f32, 90, false, 2);
    real.block_size = 0;
    check_stream(context, {matrix, "partitioned/group", {{"partition", 32}}, 900});
    check_stream(context, {real, "partitioned/group", {{"partition", 32}}, 900});
}

TEST_CASE("fir: short blocks under many taps are partitioned, and the last partition is not lost") {
    for (const std::size_t length : {std::size_t{32'768}, std::size_t{1} << 22}) {
        const std::size_t block = length / 128;
        std::vector<float> taps(length);
        taps[length - 1024] = 1;
        for (const Context& context : {open_device(), Context("native")}) {
            Fir<float> fir(context, taps, {.block_size = block});
            CHECK_MESSAGE(contains(fir.describe(), "partitioned"), fir.describe());
            const std::vector<float> input = noise<float>(3000, 1);
            const Signal output = run_whole(fir, input);
            CHECK(relative_error({&output.at(length - 1024), &output.at(length - 1024 + 3000)}, widen(input)) <= 2e-6);
        }
    }
}

TEST_CASE("fir: new taps fade in, also in the middle of another fade" * tag::asan) {
    const std::vector<float> input = noise<float>(2000, 1);
    const std::array taps{noise<float>(200, 2), noise<float>(200, 3), noise<float>(90, 4)};
    std::array<Signal, 3> whole;
    std::ranges::transform(taps, whole.begin(),
                           [&](const std::vector<float>& set) { return upfirdn(widen(input), widen(set), 1, 2); });
    Signal expected;
    for (std::size_t j = 0; j < 1000; ++j) {
        const auto weight = [&](double start, double length) {
            return std::clamp((2 * static_cast<double>(j) + 1 - start) / length, 0.0, 1.0);
        };
        const cf64 before = whole[0][j] + std::min(weight(501, 400), 0.5) * (whole[1][j] - whole[0][j]);
        expected.push_back(before + weight(701, 1000) * (whole[2][j] - before));
    }
    for (const auto& [family, method] : {std::pair(KernelFamily::lanes, FirMethod::partitioned),
                                         {KernelFamily::group, FirMethod::direct},
                                         {KernelFamily::native, FirMethod::partitioned},
                                         {KernelFamily::native, FirMethod::direct}}) {
        Fir<float> fir(open_device(family), taps[0], {.decimation = 2, .method = method, .block_size = 32});
        std::vector<float> output(1000);
        const auto feed = [&](std::size_t from, std::size_t to) {
            fir.process(std::span(input).subspan(from, to - from), std::span(output).subspan((from + 1) / 2));
        };
        feed(0, 501);
        fir.set_taps(taps[1], {.fade = 400});
        feed(501, 701);
        fir.set_taps(taps[2], {.fade = 1000});
        feed(701, 702);
        feed(702, 2000);
        CHECK(relative_error(widen(output), expected) <= 2e-6);
    }
}

TEST_CASE("fir: a constant passes through zero in a fade from 1 to -1") {
    Fir<float> fir(open_device(), {1});
    fir.set_taps({-1}, {.fade = 4});
    CHECK(run_whole(fir, std::vector<float>(6, 1)) == Signal{0.5, 0, -0.5, -1, -1, -1});
}

}  // namespace
}  // namespace clsignal::test
