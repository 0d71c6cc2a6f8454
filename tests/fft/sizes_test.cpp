// Sizes that reach every radix and both sides of every boundary between plans.
#include <numbers>

#include "fft/harness.hpp"
#include "runtime/settings.hpp"

namespace clsignal::test {
namespace {

namespace sizes {

using enum SampleType;

void check_lengths(SampleType type, const std::vector<std::size_t>& lengths) {
    std::vector<std::function<void(const Context&)>> cases(lengths.size());
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        cases[i] = [&, i](const Context& context) { check_fft(context, {type, {lengths[i]}}); };
    }
    on_every_path(cases);
}

void check_steps(const Context& context, const FftCase& test, const std::string& steps) {
    const std::string description = check_fft(context, test);
    CHECK_MESSAGE(contains(description.substr(0, description.find("inverse")), "; " + steps + " step"), description);
}

// Transforms, each with the number of steps that its plan must have.
void check_steps(const Context& context, const std::vector<std::pair<FftCase, std::string>>& table) {
    for_sample({.cases = table.size(), .one_in = 3},
               [&](std::size_t i) { check_steps(context, table[i].first, table[i].second); });
}

TEST_CASE("fft: every radix") {
    check_lengths(SampleType::cf32, {1, 2, 3, 12, 16, 35, 64, 90, 143, 210, 1024, 1001, 2025, 2744});
}

TEST_CASE("fft: every radix in double precision") {
    check_lengths(SampleType::cf64, {5, 121, 256, 2 * 9 * 13, 10 * 14, 12 * 15});
}

TEST_CASE("fft: large prime factors, and sizes that other libraries refused") {
    check_lengths(SampleType::cf32, {17, 134, 257, 449, 4369});
    check_lengths(SampleType::cf64, {19, 193, 1009});
}

TEST_CASE("fft: a seeded sample of lengths") {
    Random random = seeded(3);
    std::vector<std::function<void(const Context&)>> cases;
    for (const SampleType type : {SampleType::cf32, SampleType::cf64, f32, f64}) {
        for (const std::size_t length : {between(random, 1, 600), between(random, 600, 5000)}) {
            cases.emplace_back([=](const Context& context) { check_fft(context, {type, {length}}); });
        }
    }
    on_every_path(cases, 4);
}

TEST_CASE("fft: real lengths, odd and even") {
    check_lengths(f32, {1, 2, 15, 34, 100, 128, 449, 1024, 1200});
    check_lengths(f64, {63, 512});
}

TEST_CASE("fft: both sides of what one core takes alone") {
    const Context context =
        open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) { facts.device.compute_units = 2; });
    check_steps(context, {{{SampleType::cf32, {1 << 15}, 1}, "1"},
                          {{SampleType::cf32, {1 << 16}, 1}, "2"},
                          {{SampleType::cf32, {1 << 16}, 2}, "1"},
                          {{f32, {1 << 17}, 1}, "3"}});
}

TEST_CASE("fft: lanes transforms of several steps") {
    const Context context = open_device(KernelFamily::lanes);
    const dispatch::Parameters shortest{{"whole_kib", 1}, {"line", 16}};
    check_steps(context, {{{SampleType::cf32, {3 * 5 * 7 * 11}, 3, shortest}, "3"},
                          {{SampleType::cf64, {1 << 14}, 1, shortest}, "4"},
                          {{SampleType::cf32, {1009}, 2, {{"whole_kib", 1}}}, "4"},
                          {{f32, {2 * 263}, 2, {{"whole_kib", 1}}}, "5"},
                          {{f64, {3 * 5 * 77}, 2, {{"whole_kib", 1}}}, "2"}});
}

TEST_CASE("fft: both sides of local memory") {
    const Context context = open_device(KernelFamily::group, as_small_gpu);
    check_steps(context, {{{SampleType::cf32, {8192}}, "1"},
                          {{SampleType::cf32, {16384}}, "2"},
                          {{SampleType::cf64, {4096}}, "1"},
                          {{SampleType::cf64, {2 * 3 * 5 * 7 * 22}}, "2"},
                          {{SampleType::cf32, {4093}}, "1"},
                          {{SampleType::cf32, {4099}}, "4"},
                          {{f32, {10'000}}, "1"},
                          {{f32, {16384}}, "2"},
                          {{f32, {32768}}, "3"},
                          {{SampleType::cf32, {3000}, 2, {{"group_limit", 64}}}, "2"}});
}

TEST_CASE("fft: two and three dimensions") {
    on_every_path({[](const Context& context) {
                       check_fft(context, {SampleType::cf32, {32, 100}});
                   },
                   [](const Context& context) {
                       check_fft(context, {SampleType::cf64, {17, 30}});
                   },
                   [](const Context& context) {
                       check_fft(context, {SampleType::cf32, {6, 1, 5}});
                   },
                   [](const Context& context) {
                       check_fft(context, {f32, {9, 10, 12}});
                   },
                   [](const Context& context) {
                       check_fft(context, {f64, {20, 7}});
                   }});
}

TEST_CASE("fft: columns that take several steps") {
    check_steps(open_device(KernelFamily::lanes), {SampleType::cf32, {60, 11}, 2, {{"line", 16}}}, "3");
    check_steps(open_device(KernelFamily::group, as_small_gpu), {SampleType::cf32, {4096, 3}, 1}, "3");
}

TEST_CASE("fft: vectors of 16 and of 64 bytes, and plain OpenCL C") {
    for (const std::size_t bytes : {16U, 64U}) {
        const Context context = open_device(KernelFamily::lanes, [bytes](runtime::DeviceFacts& facts) {
            facts.vector_bytes = bytes;
            facts.compiler_extensions = bytes == 64;
        });
        const std::vector<std::size_t> lengths{20, 37, 769, 720, 256};
        for_sample({lengths.size(), bytes / 64}, [&](std::size_t i) {
            check_fft(context, {lengths[i] == 256 ? f64 : SampleType::cf32, {lengths[i]}});
        });
    }
}

// A tone between bins has a closed form, which checks sizes that the reference would take minutes for.
void check_tone(const Context& context, std::size_t size) {
    constexpr long double cycles = 12345.25;
    const long double pi = std::numbers::pi_v<long double>;
    const auto length = static_cast<long double>(size);
    AlignedVector<clsignal::cf32> data(size);
    for (std::size_t n = 0; n < size; ++n) {
        data[n] = clsignal::cf32(std::polar(1.0, static_cast<double>(2 * pi * cycles * n / length)));
    }
    Fft<clsignal::cf32> fft(context, {.shape = {size}, .batch = 1});
    fft.forward(data, data);
    double difference = 0;
    for (std::size_t k = 0; k < size; ++k) {
        const auto half_angle = static_cast<double>(pi * (cycles - k) / length);
        const clsignal::cf64 denominator = clsignal::cf64(0, -2 * std::sin(half_angle)) * std::polar(1.0, half_angle);
        difference += std::norm(clsignal::cf64(data[k]) - clsignal::cf64(1, -1) / denominator);
    }
    CHECK_MESSAGE(std::sqrt(difference) / static_cast<double>(size) <= error_bound({size}, false), fft.describe());
}

TEST_CASE("fft: long transforms" * tag::wide) {
    families_share({[](const Context& context) { check_tone(context, 1 << 23); },
                    [](const Context& context) { check_tone(context, 1'000'003); }});
    check_fft(open_device(), {SampleType::cf64, {1 << 19}, 1});
}

TEST_CASE("fft: long transforms, natively") {
    check_tone(Context("native"), 1 << 21);
    check_tone(Context("native"), 100'003);
    for_each_instruction_set([](const Context& context) {
        check_fft(context, {SampleType::cf64, {1 << 15}, 1});
        check_fft(context, {f32, {3 * 5 * 7 * 11 * 26}, 1});
    });
}

// The native loops need no build, so each instruction set takes every length. The types rotate.
TEST_CASE("fft: every length to 512, natively") {
    constexpr std::array types{SampleType::cf32, f32, SampleType::cf64, f64};
    std::size_t turn = sample_seed();
    for_each_instruction_set([&](const Context& context) {
        ++turn;
        for (std::size_t length = 1; length <= 512; ++length) {
            check_fft(context, {types.at((length / 4 + turn) % types.size()), {length}, 600 / length + 1});
        }
    });
}

TEST_CASE("fft: seeded shapes of two and three axes, natively" * tag::asan) {
    Random random = seeded(4);
    for_each_instruction_set([&](const Context& context) {
        for (const SampleType type : {SampleType::cf32, f32, SampleType::cf64, f64}) {
            check_fft(context, {type, {between(random, 1, 70), between(random, 1, 70)}, 2});
            check_fft(context, {type, {between(random, 1, 20), between(random, 1, 20), between(random, 1, 20)}, 2});
        }
    });
}

TEST_CASE("fft: scratch is at most twice the data") {
    const Context context = open_device();
    for (const std::size_t size : {1U << 10U, 1U << 16U, 1U << 23U}) {
        const Fft<clsignal::cf32> fft(context, {.shape = {size}, .batch = 1});
        CHECK(fft.scratch_bytes() > 0);
        CHECK(fft.scratch_bytes() <= 2 * size * sizeof(clsignal::cf32));
    }
}

TEST_CASE("fft: small cases" * tag::simulated) {
    for (const KernelFamily family : families) {
        const Context context = open_device(family, as_small_gpu);
        const dispatch::Parameters small = family == KernelFamily::lanes
                                               ? dispatch::Parameters{{"whole_kib", 1}, {"line", 16}}
                                               : dispatch::Parameters{{"group_limit", 1}};
        check_fft(context, {SampleType::cf32, {3}, 30});
        check_fft(context, {SampleType::cf32, {360}, 2});
        check_fft(context, {SampleType::cf32, {97}, 2});
        check_fft(context, {SampleType::cf32, {20, 19}, 1});
        check_fft(context, {f32, {128}, 2});
        check_fft(context, {f32, {45}, 3});
        // A GPU is not offered groups of one.
        const auto as_cpu = [](runtime::DeviceFacts& facts) { facts.device.kind = DeviceKind::cpu; };
        check_fft(open_device(family, as_cpu), {f32, {2 * 67}, 1, small});
    }
}

// `./dev test --all` runs these, in shares so that they can run side by side. At each length one family makes a
// complex transform and the other a real one, and they trade places and precisions as the length grows.
TEST_CASE("fft: every length to 512" * tag::exhaustive) {
    const std::size_t share = std::stoul(runtime::environment("SHARE"));
    const std::size_t shares = std::stoul(runtime::environment("SHARES"));
    const std::array contexts{open_device(KernelFamily::lanes), open_device(KernelFamily::group, as_small_gpu)};
    for (std::size_t length = 1; length <= 512; ++length) {
        if (length / 8 % shares == share) {
            const bool wide = length / 4 % 2 == 1;
            check_fft(contexts.at(length / 2 % 2), {wide ? SampleType::cf64 : SampleType::cf32, {length}});
            check_fft(contexts.at(1 - length / 2 % 2), {wide ? f32 : f64, {length}});
        }
    }
}

TEST_CASE("fft: 2^27 points" * tag::exhaustive) {
    if (runtime::environment("SHARE") == "0") {
        for_each_family([](const Context& context) { check_tone(context, 1 << 27); });
    }
}

}  // namespace sizes
}  // namespace
}  // namespace clsignal::test
