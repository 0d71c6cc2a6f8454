// clFFT as a strategy.
#include "clsignal/interop.hpp"
#include "fft/checked_clfft.hpp"
#include "fft/harness.hpp"
#include "runtime/access.hpp"
#include "support/workspace.hpp"

#ifdef CLSIGNAL_HAVE_CLFFT
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>
#endif

namespace clsignal::test {
namespace {

TEST_CASE("clfft: a wrong answer is caught") {
    const Context context = open_device();
    runtime::Engine& engine = *detail::Access::engine(context);
    const runtime::MemoryPtr data = engine.allocate(2 * 64 * sizeof(cf32), "a test");
    check_error(ErrorCode::unsupported, {"clFFT is wrong on", "known answer"},
                [&] { fft::require_known_answer(engine, {.shape = {64}}, 2, *data, [] {}); });
}

TEST_CASE("clfft: forcing it on what it cannot do is an error") {
    const Context context = open_device(KernelFamily::clfft);
    check_error(ErrorCode::unsupported, {"17 points", "clfft"}, [&] { Fft<cf32>(context, {.shape = {17}}); });
    check_error(ErrorCode::unsupported, {"clfft"}, [&] { Fir<float>(context, {1}); });
}

#ifdef CLSIGNAL_HAVE_CLFFT
TEST_CASE("clfft: transforms" * tag::wide) {
    const Context context = open_device(KernelFamily::clfft);
    CHECK(contains(check_fft(context, {SampleType::cf32, {256}}), "fft/clfft"));
    check_fft(context, {SampleType::cf64, {12, 20}});

    const Workspace workspace;
    workspace.write("in.cf32", std::vector<cf32>(16, 1));
    const Outcome outcome = workspace.succeed("CLSIGNAL_KERNELS=clfft clsignal fft in.cf32 out.cf32 --size 16");
    CHECK_FALSE(contains(outcome.err, "resources not freed"));
    CHECK(workspace.samples("out.cf32", SampleType::cf32).at(0) == cf64(16));
}

TEST_CASE("clfft: it and an application that uses clFFT do not disturb each other") {
    const Context own = open_device();
    const auto application_plan = [&](std::size_t length) {
        clfftPlanHandle plan = 0;
        cl_context context = nullptr;
        clGetCommandQueueInfo(interop::native(own), CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&context),
                              nullptr);
        REQUIRE(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length) == CLFFT_SUCCESS);
        return plan;
    };
    const auto length_of = [](clfftPlanHandle plan) {
        std::size_t length = 0;
        clfftGetPlanLength(plan, CLFFT_1D, &length);
        return length;
    };
    const std::vector<cf32> samples = noise<cf32>(3 * 64, 1);
    std::vector<cf32> bins(samples.size());
    std::vector<clfftPlanHandle> plans{application_plan(10)};
    {
        Fft<cf32> fft(open_device(KernelFamily::clfft), {.shape = {64}, .batch = 2});
        CHECK(length_of(plans[0]) == 10);
        clfftTeardown();
        plans = {application_plan(20), application_plan(30)};
        fft.forward(samples, bins);
    }
    CHECK(relative_error(widen(bins), reference_transform(widen(samples), {64})) <= 3e-7);
    CHECK(length_of(plans[0]) == 20);
    CHECK(length_of(plans[1]) == 30);
}
#endif

}  // namespace
}  // namespace clsignal::test
