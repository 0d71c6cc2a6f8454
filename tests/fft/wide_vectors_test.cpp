// The `lanes` kernels that only vectors of 64 bytes reach, and transforms too long for a core's cache.
#include "fft/harness.hpp"

namespace clsignal::test {
namespace {

// Checks a sample of the transforms, each of which must be one kernel on two cores with vectors of 64 bytes.
void check_in_one_step(const std::vector<FftCase>& cases) {
    const Context context = open_device(KernelFamily::lanes, [](runtime::DeviceFacts& facts) {
        facts.vector_bytes = 64;
        facts.device.compute_units = 2;
    });
    for_sample({.cases = cases.size(), .one_in = 3}, [&](std::size_t i) {
        const std::string description = check_fft(context, cases[i]);
        CHECK_MESSAGE(contains(description, "; 1 step"), description);
    });
}

TEST_CASE("fft: transforms of one tile") {
    check_in_one_step({{SampleType::cf32, {64}},
                       {SampleType::cf32, {128}},
                       {SampleType::cf64, {32}},
                       {SampleType::cf64, {64}},
                       {SampleType::f32, {128}}});
}

TEST_CASE("fft: head passes that fill the lanes, overlap their last tile, or leave lanes idle") {
    check_in_one_step({{SampleType::cf32, {256}},
                       {SampleType::cf32, {560}, 0, {{"head", 16}}},
                       {SampleType::cf32, {1000}, 0, {{"head", 10}}}});
}

TEST_CASE("fft: transforms that stream through the cache" * tag::wide) {
    check_in_one_step({{SampleType::cf32, {70000}, 2},
                       {SampleType::cf64, {1 << 15}, 2},
                       {SampleType::f32, {1 << 17}, 2},
                       {SampleType::cf32, {1 << 20}, 2}});
}

}  // namespace
}  // namespace clsignal::test
