// Every strategy against the definition.
#include "fir/strategies.hpp"

#include <set>

#include "fir/harness.hpp"
#include "runtime/access.hpp"

namespace clsignal::test {
namespace {

constexpr SampleType f32 = SampleType::f32, f64 = SampleType::f64, i16 = SampleType::i16;

fir::Problem with_streams(fir::Problem problem, std::size_t channels, Layout layout, std::size_t filters = 1) {
    problem.channels = channels;
    problem.layout = layout;
    problem.filters = filters;
    return problem;
}

using Names = std::set<std::string_view>;

constexpr std::string_view only_decimating = "overlap-save-decimating/lanes";

// matrix_test.cpp and channels_test.cpp have the cases of these strategies.
constexpr std::array<std::string_view, 4> tested_elsewhere{"direct-matrix/lanes", "weights/group",
                                                           "direct-channels/lanes", "overlap-save-channels/lanes"};

// Runs each OpenCL strategy on a sample of the problems that it takes. Only the strategies in `inapplicable` may take
// none.
void check_everywhere(const Context& context, const std::vector<fir::Problem>& problems, const Names& inapplicable = {},
                      std::size_t frames = 6000) {
    const runtime::DeviceFacts& facts = detail::Access::engine(context)->facts();
    std::size_t row = 0;
    for (const fir::Strategy& strategy : fir::strategies()) {
        if (strategy.family == KernelFamily::native || std::ranges::count(tested_elsewhere, strategy.name) > 0) {
            continue;
        }
        const std::string name(strategy.name);
        std::vector<fir::Problem> taken;
        std::ranges::copy_if(problems, std::back_inserter(taken),
                             [&](const fir::Problem& problem) { return !strategy.candidates(problem, facts).empty(); });
        CHECK_MESSAGE(taken.empty() == inapplicable.contains(name), name, " takes ", taken.size(), " of the problems");
        if (!taken.empty()) {
            for_sample({.cases = taken.size(), .index = row++, .one_in = 4}, [&](std::size_t i) {
                check_stream(context, {.problem = taken[i], .strategy = name, .frames = frames});
            });
        }
    }
    check_natively(problems, frames);
}

void use_vectors_of(std::size_t bytes, runtime::DeviceFacts& facts) { facts.vector_bytes = bytes; }

TEST_CASE("fir: floating-point input under real and complex taps") {
    check_everywhere(open_device(),
                     {fir_problem(f32, 37, false), fir_problem(f32, 20, true), fir_problem(SampleType::cf32, 1, false),
                      fir_problem(SampleType::cf32, 300, true)},
                     {only_decimating});
}

TEST_CASE("fir: integer input") {
    check_everywhere(open_device(),
                     {fir_problem(i16, 64, false), fir_problem(SampleType::ci16, 33, true),
                      fir_problem(SampleType::ci8, 7, false), fir_problem(SampleType::cu8, 171, false)},
                     {only_decimating});
}

TEST_CASE("fir: double precision") {
    check_everywhere(open_device(), {fir_problem(f64, 45, false), fir_problem(SampleType::cf64, 130, true)},
                     {only_decimating});
}

TEST_CASE("fir: decimation below and above the tap count") {
    check_everywhere(open_device(),
                     {fir_problem(SampleType::cf32, 65, true, 3), fir_problem(f32, 700, false, 2),
                      fir_problem(SampleType::ci16, 128, false, 16), fir_problem(i16, 9, true, 101)},
                     {"direct/lanes"});
}

TEST_CASE("fir: several channels") {
    check_everywhere(open_device(),
                     {with_streams(fir_problem(f32, 50, false), 3, Layout::interleaved),
                      with_streams(fir_problem(SampleType::cu8, 17, true), 5, Layout::planar),
                      with_streams(fir_problem(SampleType::cf32, 40, false, 5), 2, Layout::interleaved)});
}

TEST_CASE("fir: banks") {
    check_everywhere(open_device(),
                     {with_streams(fir_problem(SampleType::cf32, 100, true), 1, Layout::planar, 3),
                      with_streams(fir_problem(f32, 31, false), 2, Layout::planar, 2),
                      with_streams(fir_problem(i16, 60, true, 4), 2, Layout::interleaved, 4)},
                     {"direct/lanes", only_decimating});
}

TEST_CASE("fir: streams that change path at random" * tag::asan) {
    const std::vector<FirCase> cases{
        {.problem = with_streams(fir_problem(SampleType::cu8, 17, true), 3, Layout::planar), .method = "direct"},
        {.problem = with_streams(fir_problem(f64, 130, false, 3), 2, Layout::interleaved), .method = "overlap-save"},
        {.problem = fir_problem(SampleType::cf32, 2100, false), .method = "partitioned"}};
    for_sample({2 * cases.size()}, [&](std::size_t i) {
        check_stream(i < cases.size() ? open_mixed(1000) : open_mixed(1000, as_small_gpu), cases[i % cases.size()]);
    });
}

TEST_CASE("fir: every tap count to 140, and two lengths of partition, natively" * tag::asan) {
    for_each_instruction_set([](const Context& context) {
        for (std::size_t taps = 1; taps <= 140; ++taps) {
            check_stream(context,
                         {fir_problem(taps % 3 == 0 ? f32 : SampleType::cf32, taps, false), "direct/native", {}, 300});
        }
        check_stream(context, {fir_problem(f32, 1100, false), "direct/native", {}, 1500});
        check_stream(context, {with_streams(fir_problem(f32, 2100, true), 2, Layout::interleaved),
                               "partitioned/native",
                               {{"partition", 32}},
                               3000});
    });
}

TEST_CASE("fir: vectors of 16 and of 64 bytes" * tag::wide) {
    for (const std::size_t bytes : {16U, 64U}) {
        const Context context = open_device(KernelFamily::lanes, std::bind_front(use_vectors_of, bytes));
        const std::array problems{fir_problem(f64, 22, bytes == 64), fir_problem(SampleType::ci16, 75, true)};
        for (const char* strategy : {"direct/lanes", "direct-dot/lanes", "overlap-save/lanes"}) {
            for_sample({problems.size(), bytes / 64}, [&](std::size_t i) {
                check_stream(context, {problems.at(i), strategy});
            });
        }
    }
}

TEST_CASE("fir: plain OpenCL C gives the same stream") {
    const Context context =
        open_device(KernelFamily::automatic, [](runtime::DeviceFacts& facts) { facts.compiler_extensions = false; });
    check_everywhere(context, {fir_problem(SampleType::cu8, 41, true)}, {only_decimating});
}

TEST_CASE("fir: lanes transforms with every radix and kind of pass") {
    const Context context = open_device();
    for (const auto& [size, radix] : {std::pair(32U, 4U), {256U, 8U}, {2048U, 4U}, {16384U, 16U}, {65536U, 8U}}) {
        check_stream(context, {fir_problem(SampleType::cf32, 18, true),
                               "overlap-save/lanes",
                               {{"fft_size", size}, {"radix", radix}},
                               5 * std::size_t{size} + 500});
    }
}

TEST_CASE("fir: group transforms up to the limit of local memory" * tag::wide) {
    const Context context = open_device(KernelFamily::automatic, as_small_gpu);
    for (const auto& [size, points] : {std::pair(32U, 8U), {512U, 8U}, {2048U, 16U}, {4096U, 16U}, {1024U, 32U}}) {
        check_stream(context, {fir_problem(SampleType::cf32, 32, true),
                               "overlap-save/group",
                               {{"fft_size", size}, {"points", points}},
                               3 * std::size_t{size} + 500});
    }
}

TEST_CASE("fir: other shapes of the direct kernels") {
    const Context context = open_device();
    check_stream(context, {fir_problem(f32, 530, false), "direct/lanes", {{"sums", 12}, {"depth", 2}}});
    check_stream(context, {fir_problem(SampleType::cf32, 19, true), "direct/lanes", {{"sums", 4}, {"depth", 1}}});
    check_stream(context, {fir_problem(f32, 530, false), "direct/group", {{"items", 1}, {"run", 1}}});
    check_stream(context, {fir_problem(SampleType::cf32, 99, true, 7), "direct/group", {{"items", 16}, {"run", 3}}});
}

TEST_CASE("fir: neighbouring work-items take interleaved channels, also where the count is ragged" * tag::simulated) {
    const Context context = open_device(KernelFamily::group, as_small_gpu);
    fir::Problem channels = fir_problem(SampleType::ci16, 40, false, 2);
    channels.channels = 5;
    channels.block_size = 300;
    fir::Problem banks = fir_problem(SampleType::f32, 33, false);
    banks.channels = 3;
    banks.filters = 2;
    const std::vector<FirCase> cases{{channels, "direct/group", {{"slots", 8}}, 700},
                                     {banks, "direct/group", {{"slots", 4}}, 700},
                                     {channels, "overlap-save/group", {{"fft_size", 128}}, 700},
                                     {channels, "overlap-save-long/group", {{"fft_size", 1024}}, 1100},
                                     {banks, "overlap-save-long/group", {{"fft_size", 1024}}, 2100}};
    for_sample({cases.size()}, [&](std::size_t i) { check_stream(context, cases[i]); });
}

// Small enough for Oclgrind, which also runs them.
TEST_CASE("fir: small cases" * tag::simulated) {
    const Context context = open_device(KernelFamily::automatic, as_small_gpu);
    fir::Problem bank = with_streams(fir_problem(f32, 12, false), 2, Layout::planar, 2);
    fir::Problem decimating = with_streams(fir_problem(i16, 11, true, 3), 2, Layout::interleaved);
    fir::Problem plain = fir_problem(SampleType::cf32, 9, true);
    bank.block_size = decimating.block_size = plain.block_size = 100;
    check_everywhere(context, {plain, decimating, bank}, {}, 400);
    check_stream(context, {plain, "overlap-save/lanes", {{"fft_size", 256}, {"radix", 4}}, 1500});
    check_stream(context, {plain, "overlap-save/group", {{"fft_size", 4096}}, 12});
    check_stream(context, {fir_problem(f32, 300, false), "direct/group", {{"items", 16}, {"run", 3}}, 60});
}

// The calls are long enough for dot products to share their loads. The decimations give odd and even spacings of the
// dot products, and spectra that fold by 2, 4, 5 and 12.
TEST_CASE("fir: native decimation in long calls") {
    using enum SampleType;
    check_natively({fir_problem(cf32, 223, false, 10), fir_problem(cf32, 300, true, 4), fir_problem(f32, 131, false, 3),
                    fir_problem(cf64, 97, false, 12), fir_problem(f64, 200, false, 2), fir_problem(ci8, 9, false, 5)},
                   6000);
}

}  // namespace
}  // namespace clsignal::test
