// VkFFT's OpenCL backend, for one-dimensional complex transforms.
#include "compare/transforms.hpp"

#define VKFFT_BACKEND 3
#include <vkFFT.h>

#include <memory>
#include <stdexcept>

namespace compare {
namespace {

void check(VkFFTResult result) {
    if (result != VKFFT_SUCCESS) {
        throw std::runtime_error("VkFFT result " + std::to_string(result));
    }
}

// VkFFT keeps pointers to these handles and sizes.
struct Plan {
    Plan() = default;
    Plan(const Plan&) = delete;
    Plan(Plan&&) = delete;
    Plan& operator=(const Plan&) = delete;
    Plan& operator=(Plan&&) = delete;
    ~Plan() {
        if (ready) {
            deleteVkFFT(&application);
        }
    }

    VkFFTApplication application{};
    bool ready = false;
    cl_platform_id platform = nullptr;
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    cl::Buffer input;
    cl::Buffer output;
    std::uint64_t input_bytes = 0;
    std::uint64_t output_bytes = 0;
};

}  // namespace

DeviceTransform plan_vkfft(const RawDevice& raw, const TransformSpec& spec, const cl::Buffer& input,
                           const cl::Buffer& output) {
    const auto plan = std::make_shared<Plan>();
    raw.device.getInfo(CL_DEVICE_PLATFORM, &plan->platform);
    plan->device = raw.device;
    plan->context = raw.context;
    plan->queue = raw.queue;
    plan->input = input;
    plan->output = output;
    plan->input_bytes = input.getInfo<CL_MEM_SIZE>();
    plan->output_bytes = output.getInfo<CL_MEM_SIZE>();

    VkFFTConfiguration configuration{};
    configuration.FFTdim = 1;
    configuration.size[0] = spec.points();
    configuration.numberBatches = spec.batch;
    configuration.doublePrecision = spec.double_precision ? 1 : 0;
    configuration.useLUT = 1;
    configuration.platform = &plan->platform;
    configuration.device = &plan->device();
    configuration.context = &plan->context();
    configuration.buffer = &plan->output();
    configuration.bufferSize = &plan->output_bytes;
    configuration.isInputFormatted = 1;
    configuration.inputBuffer = &plan->input();
    configuration.inputBufferSize = &plan->input_bytes;
    configuration.inputBufferStride[0] = spec.distance();
    configuration.makeForwardPlanOnly = 1;
    check(initializeVkFFT(&plan->application, configuration));
    plan->ready = true;
    return [plan] {
        VkFFTLaunchParams launch{};
        launch.commandQueue = &plan->queue();
        check(VkFFTAppend(&plan->application, -1, &launch));
    };
}

}  // namespace compare
