// VkFFT's OpenCL backend.
#include "compare/transforms.hpp"

#define VKFFT_BACKEND 3
#include <vkFFT.h>

#include <algorithm>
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

// Without `twiddle_tables`, VkFFT decides by the device and the precision whether to compute its twiddles.
DeviceTransform plan_with(const RawDevice& raw, const TransformSpec& spec, const cl::Buffer& input,
                          const cl::Buffer& output, bool twiddle_tables) {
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
    configuration.FFTdim = spec.shape.size();
    std::ranges::reverse_copy(spec.shape, std::begin(configuration.size));
    configuration.performR2C = spec.real ? 1 : 0;
    configuration.numberBatches = spec.batch;
    configuration.doublePrecision = spec.double_precision ? 1 : 0;
    configuration.useLUT = twiddle_tables ? 1 : 0;
    configuration.platform = &plan->platform;
    configuration.device = &plan->device();
    configuration.context = &plan->context();
    configuration.buffer = &plan->output();
    configuration.bufferSize = &plan->output_bytes;
    configuration.isInputFormatted = 1;
    configuration.inputBuffer = &plan->input();
    configuration.inputBufferSize = &plan->input_bytes;
    configuration.inputBufferStride[0] = spec.shape.size() == 1 ? spec.distance() : spec.shape.back();
    configuration.makeForwardPlanOnly = 1;
    check(initializeVkFFT(&plan->application, configuration));
    plan->ready = true;
    return [plan] {
        VkFFTLaunchParams launch{};
        launch.commandQueue = &plan->queue();
        check(VkFFTAppend(&plan->application, -1, &launch));
    };
}

}  // namespace

DeviceTransform plan_vkfft(const RawDevice& raw, const TransformSpec& spec, const cl::Buffer& input,
                           const cl::Buffer& output) {
    return plan_with(raw, spec, input, output, false);
}

DeviceTransform plan_vkfft_with_tables(const RawDevice& raw, const TransformSpec& spec, const cl::Buffer& input,
                                       const cl::Buffer& output) {
    return plan_with(raw, spec, input, output, true);
}

}  // namespace compare
