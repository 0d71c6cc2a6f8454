// clFFT, for one-dimensional complex transforms.
#include "compare/transforms.hpp"

#include <clFFT.h>

#include <memory>
#include <stdexcept>

namespace compare {
namespace {

void check(clfftStatus status) {
    if (status != CLFFT_SUCCESS) {
        throw std::runtime_error("clFFT status " + std::to_string(status));
    }
}

// clFFT is set up for as long as any plan lives.
std::shared_ptr<clfftSetupData> library() {
    static std::weak_ptr<clfftSetupData> current;
    std::shared_ptr<clfftSetupData> setup = current.lock();
    if (!setup) {
        static clfftSetupData data{};
        check(clfftInitSetupData(&data));
        check(clfftSetup(&data));
        current = setup = {&data, [](clfftSetupData* /*data*/) { clfftTeardown(); }};
    }
    return setup;
}

struct Plan {
    Plan() = default;
    Plan(const Plan&) = delete;
    Plan(Plan&&) = delete;
    Plan& operator=(const Plan&) = delete;
    Plan& operator=(Plan&&) = delete;
    ~Plan() { clfftDestroyPlan(&handle); }

    std::shared_ptr<clfftSetupData> setup = library();
    clfftPlanHandle handle = 0;
};

}  // namespace

DeviceTransform plan_clfft(const RawDevice& raw, const TransformSpec& spec, const cl::Buffer& input,
                           const cl::Buffer& output) {
    const auto plan = std::make_shared<Plan>();
    check(clfftCreateDefaultPlan(&plan->handle, raw.context(), CLFFT_1D, spec.shape.data()));
    check(clfftSetPlanPrecision(plan->handle, spec.double_precision ? CLFFT_DOUBLE : CLFFT_SINGLE));
    check(clfftSetResultLocation(plan->handle, CLFFT_OUTOFPLACE));
    check(clfftSetPlanBatchSize(plan->handle, spec.batch));
    check(clfftSetPlanDistance(plan->handle, spec.distance(), spec.points()));
    cl_command_queue queue = raw.queue();
    check(clfftBakePlan(plan->handle, 1, &queue, nullptr, nullptr));
    // NOLINTNEXTLINE(bugprone-exception-escape): moving a CLHPP handle is noexcept but may release one.
    return [plan, queue, input, output]() mutable {
        cl_mem from = input();
        cl_mem to = output();
        check(clfftEnqueueTransform(plan->handle, CLFFT_FORWARD, 1, &queue, 0, nullptr, nullptr, &from, &to, nullptr));
    };
}

}  // namespace compare
