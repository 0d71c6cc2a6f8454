// The tuner's trial runs a problem's own kernels, and knows their answer.
#include "runtime/access.hpp"
#include "support/workspace.hpp"

namespace clsignal::test {
namespace {

// Makes an operator with tuning on. A search stores a record only if a candidate gives the known answer.
// The operator then needs no build of its own if the trial has run the very same kernels.
void check_verified(const std::function<void(const Context&)>& make, std::size_t stand_in_programs = 0) {
    const Workspace workspace;
    const ScopedVariable folder("CLSIGNAL_TUNING_DIR", workspace.path("").string());
    const Context untuned("", {.tuning = {.mode = Tuning::off}});
    make(untuned);

    std::size_t searches = 0;
    std::string log;
    const auto progress = [&](const TuningProgress& now) {
        if (now.result) {
            ++searches;
            CHECK_MESSAGE(now.result->fault.empty(), log);
        }
    };
    const auto keep_line = [&](std::string_view line) { log.append(line).push_back('\n'); };
    const Context tuned("", {.tuning = {Tuning::again, 1e-6, progress}, .log = keep_line});
    make(tuned);
    CHECK(searches > 0);
    CHECK_FALSE_MESSAGE(contains(log, "dropping"), log);
    // The two contexts share their programs.
    CHECK(detail::Access::engine(tuned)->programs_built() == stand_in_programs);
}

TEST_CASE("tuning: a transform is verified on the kernel that will run") {
    const std::string halve = "float2 load(float2 x, uint n, ulong t, global const float* d) { return x / 2; }";
    const std::vector<std::function<void()>> cases{
        [] {
            check_verified([](const Context& context) {
                Fft<cu8, float>(context, {.shape = {257},
                                          .batch = 4,
                                          .frame = {200},
                                          .hop = 50,
                                          .window = noise<float>(200, 1),
                                          .shift = true,
                                          .detect = Detect::power_db});
            });
        },
        // Interleaved arrays, of which no more than three fit their strides.
        [] {
            check_verified([](const Context& context) {
                Fft<cf32>(context, {.shape = {60},
                                    .samples = {.strides = {3}, .distance = 1},
                                    .bins = {.strides = {2}},
                                    .shift = true});
            });
        },
        [] {
            check_verified([](const Context& context) {
                RealFft<double>(context, {.shape = {5, 12}, .batch = 2, .bins = {.strides = {20, 2}}, .shift = true});
            });
        },
        [] {
            check_verified([](const Context& context) {
                Convolution<float>(
                    context, noise<float>(15, 1),
                    {.shape = {6, 9}, .kernel_shape = {3, 5}, .mode = ConvolutionMode::same, .batch = 2});
            });
        },
        [] {
            check_verified([](const Context& context) {
                Correlation<cf32>(context, noise<cf32>(9, 1),
                                  {.shape = {1}, .mode = ConvolutionMode::same, .batch = 5});
            });
        },
        // The stand-in for the user's function takes a check of its text and a kernel.
        [&] {
            check_verified(
                [&](const Context& context) { Fft<cf32>(context, {.shape = {64}, .batch = 2, .load = halve}); }, 2);
        },
        [] {
            check_verified(
                [](const Context& context) { nr::OfdmModulator(context, {.spacing_khz = 60, .resource_blocks = 11}); });
        },
    };
    for_sample({.cases = cases.size(), .one_in = 4}, [&](std::size_t i) {
        CAPTURE(i);
        cases[i]();
    });
}

}  // namespace
}  // namespace clsignal::test
